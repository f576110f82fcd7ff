// The least of a PNG writer, so that the examples need no other package.

import { crc32, deflateSync } from "node:zlib";

/**
 * @param {string} type
 * @param {Uint8Array} data
 */
function chunk(type, data) {
  const bytes = Buffer.alloc(data.length + 12);
  bytes.writeUInt32BE(data.length);
  bytes.write(type, 4, "ascii");
  bytes.set(data, 8);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/**
 * @param {number} width
 * @param {number} height
 * @param {Uint8Array} pixels red, green, blue and alpha, row by row
 */
export function encodePng(width, height, pixels) {
  const header = Buffer.alloc(13);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  header.set([8, 6], 8); // eight bits a channel; colour with alpha

  // Each row starts with the number of its filter, here 0 for none.
  const pitch = 4 * width;
  const rows = Buffer.alloc((pitch + 1) * height);
  for (let y = 0; y < height; y++) rows.set(pixels.subarray(y * pitch, (y + 1) * pitch), y * (pitch + 1) + 1);

  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND", new Uint8Array()),
  ]);
}
