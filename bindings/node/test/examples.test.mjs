import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { crc32, inflateSync } from "node:zlib";
import { node, temporaryFolder } from "./webcl/helpers.mjs";

test("vector add", () => {
  assert.equal(node(["examples/vector-add.mjs"]), "0, 3, 6, 9, ... 3069: 1024 of 1024 sums are right");
});

function readPng(file) {
  const bytes = readFileSync(file);
  assert.equal(bytes.toString("hex", 0, 8), "89504e470d0a1a0a");
  const chunks = {};
  for (let at = 8; at < bytes.length; ) {
    const end = at + 8 + bytes.readUInt32BE(at);
    assert.equal(bytes.readUInt32BE(end), crc32(bytes.subarray(at + 4, end)));
    chunks[bytes.toString("ascii", at + 4, at + 8)] = bytes.subarray(at + 8, end);
    at = end + 4;
  }
  assert.deepEqual(Object.keys(chunks), ["IHDR", "IDAT", "IEND"]);
  return { width: chunks.IHDR.readUInt32BE(0), height: chunks.IHDR.readUInt32BE(4), rows: inflateSync(chunks.IDAT) };
}

test("a picture from a kernel in JavaScript", (t) => {
  const file = join(temporaryFolder(t), "rings.png");
  assert.match(node(["examples/gpu-picture.mjs", file]), /in mode "gpu"$/);
  const { width, height, rows } = readPng(file);
  const pixel = (x, y) => [...rows.subarray(y * (4 * width + 1) + 1 + 4 * x).subarray(0, 4)];
  // Green grows to the right, and blue upwards.
  assert.deepEqual([width, height, pixel(0, height - 1).slice(1), pixel(width - 1, 0).slice(1)], [512, 512, [0, 0, 255], [255, 255, 255]]);
  assert.deepEqual(pixel(256, 255), [255, 128, 128, 255]);
});

for (const [precision, flags] of [["doubles", []], ["floats", ["--float"]]]) {
  test(`the Mandelbrot set, in ${precision}`, (t) => {
    const file = join(temporaryFolder(t), "set.png");
    assert.match(node(["examples/mandelbrot.mjs", ...flags, file]), new RegExp(`computed in ${precision}$`));

    const { width, height, rows } = readPng(file);
    let black = 0;
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) black += rows.readUInt32BE(y * (4 * width + 1) + 1 + 4 * x) === 0xff;
    }
    // The set's area is about 1.507; stopping after 256 steps adds a little.
    const area = black * (3.2 / width) ** 2;
    assert.ok(area > 1.5 && area < 1.56, `the black area is ${area}`);
  });
}
