/** A call and its reply, as bytes. `serve/src/server/exchange.rs` is the other end, and has the format. */

import { tagOf } from "../src/webcl/convert";
import type { Messages, Region, Rows } from "../src/webcl/messages";

/** Fills `target` with the next bytes of a reply, and blocks until it has. */
export type Reader = (target: Uint8Array) => void;
/** Sends a call, whose bytes it may keep. `bulk` is about how many bytes of an array go one way or the other. */
export type Transport = (call: Uint8Array<ArrayBuffer>, bulk: number) => Reader;

/** The server's limits. */
const MAX_TEXT = 64 << 20;
const MAX_ARRAY = 256 << 20;
const MAX_CALL = MAX_ARRAY + (1 << 20);

/** The shim takes a `half` as its bits. What is not listed is bytes. */
const ELEMENTS: Record<string, string | undefined> = {
  Int8Array: "I8",
  Int16Array: "I16",
  Uint16Array: "U16",
  Float16Array: "U16",
  Int32Array: "I32",
  Uint32Array: "U32",
  BigInt64Array: "I64",
  BigUint64Array: "U64",
  Float32Array: "F32",
  Float64Array: "F64",
};

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
const NO_BYTES = new Uint8Array();

function bytesOf(array?: ArrayBufferView): Uint8Array {
  try {
    return array ? new Uint8Array(array.buffer, array.byteOffset, array.byteLength) : NO_BYTES;
  } catch {
    return NO_BYTES; // it is detached
  }
}

interface Use {
  /** Whether the array is for results, so that only its length is sent. */
  isOutput: boolean;
  /** Whether the reply brings some. */
  isFilled?: boolean;
  /** The bytes at its start that can matter. */
  extent: number;
}

function useOfArray(request: string): Use {
  const [[name, args]] = Object.entries(JSON.parse(request)) as [keyof Messages, unknown[]][];
  const extentOf = (region: Region): number => ("span" in region ? region.span.bytes : Infinity);
  switch (name) {
    case "create_buffer":
      return { isOutput: false, extent: args[2] as number };
    case "write":
      return { isOutput: false, extent: extentOf(args[1] as Region) };
    case "read":
    case "start_read":
      return { isOutput: true, isFilled: name === "read", extent: extentOf(args[1] as Region) };
    case "collect_read":
      return { isOutput: true, isFilled: true, extent: MAX_ARRAY };
    default:
      return { isOutput: false, extent: Infinity };
  }
}

/** Each row of `rows`, as a part of `bytes`. */
export function* rowsOf<Bytes extends Uint8Array | Uint8ClampedArray>(bytes: Bytes, rows: Rows): Generator<Bytes> {
  const { start, size: [width, height, depth], rowPitch, slicePitch } = rows;
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      const offset = start + z * slicePitch + y * rowPitch;
      yield bytes.subarray(offset, offset + width) as Bytes;
    }
  }
}

function readText(read: Reader): string {
  const length = new Uint8Array(4);
  read(length);
  const text = new Uint8Array(length.reduceRight((sum, byte) => sum * 256 + byte));
  read(text);
  return decoder.decode(text);
}

/** As a back end's `call`. */
export function exchange(send: Transport, instance: string, request: string, array?: ArrayBufferView): string {
  const use = array && useOfArray(request);
  // In whole elements, of any type.
  const bytes = bytesOf(array).subarray(0, use && Math.ceil(use.extent / 8) * 8);
  const data = use?.isOutput ? NO_BYTES : bytes;
  const element = use ? `,"element":"${ELEMENTS[tagOf(array)] ?? "U8"}"` : "";
  const room = use?.isOutput ? `,"room":${bytes.length}` : "";
  const head = encoder.encode(`{"instance":"${instance}","request":${request}${element}${room}}`);

  const length = 4 + head.length + data.length;
  if (head.length > MAX_TEXT || data.length > MAX_ARRAY || length > MAX_CALL) {
    const message = `one call can move at most ${MAX_ARRAY >> 20} MiB of an array, or ${MAX_TEXT >> 20} MiB of text`;
    return JSON.stringify({ Err: { name: "OUT_OF_HOST_MEMORY", message, lost: false } });
  }
  const call = new Uint8Array(length);
  new DataView(call.buffer).setUint32(0, head.length, true);
  call.set(head, 4);
  call.set(data, 4 + head.length);

  const read = send(call, use?.isFilled ? bytes.length : data.length);
  const reply = readText(read);
  const written: Rows | null | undefined = use?.isFilled ? JSON.parse(reply).Ok : null;
  if (written) for (const row of rowsOf(bytes, written)) read(row);
  return reply;
}
