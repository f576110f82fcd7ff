/** Finds the type and range of each argument and constant, and gets arrays into buffers. */

import { TYPED_ELEMENTS } from "../analyse";
import { exactly, INT_MAX, INT_MIN, integer, REAL, type Scalar, UINT32 } from "../analyse/numbers";
import type { ElementType, InputArray, Unusable } from "../analyse/values";
import { Input, isArray, product, type TypedArray } from "../arrays";
import type { Precision } from "../emit";
import { describe } from "../errors";
import { Texture } from "../texture";
import { type Buffer, DeviceResult, type Memory } from "./memory";

/** Three dimensions, of arrays such as a kernel can return. */
const MAX_RANK = 4;

type Row = readonly unknown[] | TypedArray;

interface Piece {
  readonly row: Row;
  /** Where the row starts in the flat array. */
  readonly offset: number;
}

export type Operand =
  | { readonly kind: "scalar"; readonly input: Scalar | Unusable; readonly value: number }
  | { readonly kind: "resident"; readonly input: InputArray; readonly buffer: Buffer }
  | {
      readonly kind: "rows";
      readonly input: InputArray;
      readonly pieces: readonly Piece[];
      readonly hasHoles: boolean;
    };

const CONSTRUCTORS = {
  char: Int8Array,
  uchar: Uint8Array,
  short: Int16Array,
  ushort: Uint16Array,
  int: Int32Array,
  uint: Uint32Array,
  float: Float32Array,
  double: Float64Array,
};

/** Typed arrays that go to the device as they are. */
const NATIVE = new Map<string, [ElementType, Scalar]>([
  ["Int8Array", ["char", TYPED_ELEMENTS.Int8Array]],
  ["Uint8Array", ["uchar", TYPED_ELEMENTS.Uint8Array]],
  ["Uint8ClampedArray", ["uchar", TYPED_ELEMENTS.Uint8Array]],
  ["Int16Array", ["short", TYPED_ELEMENTS.Int16Array]],
  ["Uint16Array", ["ushort", TYPED_ELEMENTS.Uint16Array]],
  ["Int32Array", ["int", TYPED_ELEMENTS.Int32Array]],
  ["Uint32Array", ["uint", TYPED_ELEMENTS.Uint32Array]],
  ["Float32Array", ["float", REAL]],
]);

/** The name of a typed array's class, in any realm. */
function classOf(row: Row): string {
  return Array.isArray(row) ? "Array" : (row as TypedArray)[Symbol.toStringTag];
}

function unusable(reason: string): Operand {
  return { kind: "scalar", input: { kind: "unusable", reason }, value: NaN };
}

/** `what` names the value in errors. */
export function inspect(value: unknown, what: string, precision: Precision, memory: Memory): Operand {
  if (typeof value === "number" || typeof value === "boolean" || value === undefined) {
    const isReal = typeof value === "number" && (!Number.isSafeInteger(value) || Object.is(value, -0));
    return { kind: "scalar", input: isReal ? REAL : exactly(value), value: Number(value) };
  }
  if (value instanceof Texture) return inspectTexture(value, memory);
  if (value instanceof Input)
    return inspectRows([{ row: value.value, offset: 0 }], value.shape(), false, what, precision);
  if (!isArray(value))
    return unusable(`${what} is ${describe(value)}, and a device has only numbers, booleans and arrays`);

  // One level at a time, since the offsets depend on the longest row of each.
  const shape: number[] = [];
  let level: Piece[] = [{ row: value, offset: 0 }];
  let ragged = false;
  for (;;) {
    const length = level.reduce((longest, { row }) => Math.max(longest, row.length), 0);
    shape.push(length);
    ragged ||= level.some(({ row }) => row.length !== length);
    level = level.map(({ row, offset }) => ({ row, offset: offset * length }));
    if (!level.some(({ row }) => isArray(row[0]))) return inspectRows(level, shape, ragged, what, precision);
    if (shape.length === MAX_RANK) return unusable(`${what} has more than ${MAX_RANK} dimensions`);

    const next: Piece[] = [];
    for (const { row, offset } of level) {
      for (let index = 0; index < row.length; index++) {
        const inner = row[index];
        if (!isArray(inner)) return unusable(`${what} holds ${describe(inner)} among its rows`);
        next.push({ row: inner, offset: offset + index });
      }
    }
    level = next;
  }
}

function inspectTexture(texture: Texture, memory: Memory): Operand {
  const result = texture.result();
  const input = (type: ElementType): InputArray => ({
    kind: "input",
    shape: result.shape,
    ragged: false,
    type,
    element: REAL,
  });
  if (result instanceof DeviceResult) {
    const buffer = result.bufferIn(memory);
    if (buffer) return { kind: "resident", input: input(result.type), buffer };
  }
  const row = result.read();
  const type = row instanceof Float64Array ? "double" : "float";
  return { kind: "rows", input: input(type), pieces: [{ row, offset: 0 }], hasHoles: false };
}

function inspectRows(pieces: Piece[], shape: number[], ragged: boolean, what: string, precision: Precision): Operand {
  if (product(shape) > INT_MAX) return unusable(`${what} has more than ${INT_MAX} elements`);
  const operand = ([type, element]: [ElementType, Scalar], hasHoles = false): Operand => ({
    kind: "rows",
    input: { kind: "input", shape, ragged, type, element },
    pieces,
    hasHoles,
  });
  const rowClass = classOf(pieces[0].row);
  const native = NATIVE.get(rowClass);
  if (native && pieces.every(({ row }) => classOf(row) === rowClass)) return operand(native);

  const survey = new Survey();
  for (const { row } of pieces) {
    const stranger = survey.add(row);
    if (stranger >= 0)
      return unusable(`${what} holds ${describe(row[stranger])}, and arrays on a device hold only numbers`);
  }
  if (!survey.whole) return operand([precision.real, REAL], survey.hasHoles);
  const { lo, hi } = survey;
  const type = lo >= INT_MIN && hi <= INT_MAX ? "int" : lo >= 0 && hi <= UINT32.hi ? "uint" : precision.wide;
  return operand([type, integer(lo, hi)], survey.hasHoles);
}

/** Plain arrays of integers stay integers, so that hashes and indices computed from them are exact. */
class Survey {
  whole = true;
  hasHoles = false;
  lo = 0;
  hi = 0;

  /** Gives the position of the first element that is not a number, or -1. */
  add(row: Row): number {
    for (let index = 0; index < row.length; index++) {
      const value = row[index];
      if (typeof value !== "number") {
        if (value !== undefined) return index;
        this.hasHoles = true;
      } else if (this.whole) {
        this.whole = Number.isSafeInteger(value) && !Object.is(value, -0);
        this.lo = Math.min(this.lo, value);
        this.hi = Math.max(this.hi, value);
      }
    }
    return -1;
  }
}

/** Copies rows into a buffer, which the caller must give back. */
export function upload({ input, pieces, hasHoles }: Extract<Operand, { kind: "rows" }>, memory: Memory): Buffer {
  const Elements = CONSTRUCTORS[input.type];
  const length = product(input.shape);
  const bytes = length * Elements.BYTES_PER_ELEMENT;
  const [{ row: first }] = pieces;

  let data: TypedArray;
  if (first.length === length && classOf(first) === Elements.name) data = first as TypedArray;
  else {
    data = new Elements(memory.stage(bytes), 0, length);
    if (input.ragged) data.fill(0);
    for (const { row, offset } of pieces) {
      const numbers = row as ArrayLike<number>;
      data.set(hasHoles ? Array.from(numbers, (value) => value ?? 0) : numbers, offset);
    }
  }

  const buffer = memory.take(bytes);
  try {
    if (bytes > 0) memory.queue.enqueueWriteBuffer(buffer.handle, true, 0, bytes, data);
  } catch (error) {
    memory.giveBack(buffer);
    throw error;
  }
  return buffer;
}
