/** Finds the type and range of each argument and constant, and gets arrays into buffers. */

import { TYPED_ELEMENTS } from "../analyse/locals";
import { exactly, FRACTION, INT_MAX, INT_MIN, integer, REAL, type Scalar, UINT32 } from "../analyse/numbers";
import type { ElementType, InputArray, Unusable } from "../analyse/values";
import { Input, isArray, product, type TypedArray } from "../arrays";
import type { Precision } from "../emit";
import type { FloatType } from "../emit/code";
import { describe } from "../errors";
import { Shaped } from "../texture";
import { type Buffer, DeviceResult, type Memory } from "./memory";

/** Three dimensions, of arrays such as a kernel can return. */
const MAX_RANK = 4;

type Row = readonly unknown[] | TypedArray;

/** An array's innermost rows, each with its position in the flat array. */
interface Layout {
  readonly pieces: readonly { readonly row: Row; readonly offset: number }[];
  readonly shape: readonly number[];
  readonly ragged: boolean;
}

export interface Operand {
  readonly input: Scalar | InputArray | Unusable;
  readonly value: number | Buffer;
}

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

/** The operands of one call. Their buffers are the call's until `release`. */
export class Operands {
  private readonly borrowed: Buffer[] = [];

  constructor(
    private readonly memory: Memory,
    private readonly precision: Precision,
  ) {}

  /** `what` names the value in errors. Fractions that are not `float`s already are sent as `real`. */
  add(value: unknown, what: string, real: FloatType): Operand {
    const operand = this.convert(value, real);
    return typeof operand === "string"
      ? { input: { kind: "unusable", reason: `${what} ${operand}` }, value: 0 }
      : operand;
  }

  release(): void {
    for (const buffer of this.borrowed.splice(0)) this.memory.giveBack(buffer);
  }

  /** Here and below, a string says what is wrong with the value. */
  private convert(value: unknown, real: FloatType): Operand | string {
    if (typeof value === "number" || typeof value === "boolean" || value === undefined) {
      return { input: typeof value === "number" && !isWhole(value) ? REAL : exactly(value), value: Number(value) };
    }
    if (value instanceof Shaped) return this.texture(value);
    const layout = value instanceof Input ? flatLayout(value.value, value.shape()) : layoutOf(value);
    if (typeof layout === "string") return layout;
    if (product(layout.shape) > INT_MAX) return `has more than ${INT_MAX} elements`;
    return this.upload(layout, ...elementsOf(layout, { ...this.precision, real }));
  }

  private texture({ result, shape }: Shaped): Operand | string {
    const described = (type: ElementType, value: Operand["value"]): Operand => {
      const isPicture = type === "uchar";
      return {
        input: { kind: "input", shape, ragged: false, type, element: isPicture ? FRACTION : REAL, isPicture },
        value,
      };
    };
    if (result instanceof DeviceResult) {
      const value = result.bufferIn(this.memory);
      if (value) return described(result.type, value);
    }
    const data = result.read();
    const type =
      data instanceof Uint8ClampedArray ? "uchar" : data instanceof Float64Array ? this.precision.wide : "float";
    const uploaded = this.upload(flatLayout(data, shape), type, REAL);
    return typeof uploaded === "string" ? uploaded : described(type, uploaded.value);
  }

  private upload({ pieces, shape, ragged }: Layout, type: ElementType, element: Scalar): Operand | string {
    const Elements = CONSTRUCTORS[type];
    const length = product(shape);
    const bytes = length * Elements.BYTES_PER_ELEMENT;
    const [{ row: first }] = pieces;

    let data = first as TypedArray;
    if (first.length !== length || classOf(first).replace("Clamped", "") !== Elements.name) {
      data = new Elements(this.memory.stage(bytes), 0, length);
      if (ragged) data.fill(0);
      for (const { row, offset } of pieces) {
        const stranger = copyRow(row, data, offset);
        if (stranger >= 0) return `holds ${describe(row[stranger])}, and arrays on a device hold only numbers`;
      }
    }
    const buffer = this.memory.take(bytes);
    this.borrowed.push(buffer);
    if (bytes > 0) this.memory.queue.enqueueWriteBuffer(buffer.handle, true, 0, bytes, data);
    return { input: { kind: "input", shape, ragged, type, element }, value: buffer };
  }
}

function isWhole(value: number): boolean {
  return Number.isSafeInteger(value) && !Object.is(value, -0);
}

function flatLayout(row: Row, shape: readonly number[]): Layout {
  return { pieces: [{ row, offset: 0 }], shape, ragged: false };
}

function layoutOf(value: unknown): Layout | string {
  if (!isArray(value)) return `is ${describe(value)}, and a device has only numbers, booleans and arrays`;
  // One level at a time, since the offsets depend on the longest row of each.
  const shape: number[] = [];
  let level: { row: Row; offset: number }[] = [{ row: value, offset: 0 }];
  let ragged = false;
  for (;;) {
    const length = level.reduce((longest, { row }) => Math.max(longest, row.length), 0);
    shape.push(length);
    ragged ||= level.some(({ row }) => row.length !== length);
    for (const piece of level) piece.offset *= length;
    if (!level.some(({ row }) => Array.isArray(row) && isArray(row[0]))) return { pieces: level, shape, ragged };
    if (shape.length === MAX_RANK) return `has more than ${MAX_RANK} dimensions`;

    const next: typeof level = [];
    for (const { row, offset } of level) {
      for (let index = 0; index < row.length; index++) {
        const inner = row[index];
        if (!isArray(inner)) return `holds ${describe(inner)} among its rows`;
        next.push({ row: inner, offset: offset + index });
      }
    }
    level = next;
  }
}

/** Plain arrays of integers stay integers, so that hashes and indices computed from them are exact. */
function elementsOf({ pieces }: Layout, precision: Precision): [ElementType, Scalar] {
  const rowClass = classOf(pieces[0].row);
  const native = NATIVE.get(rowClass);
  if (native && pieces.every(({ row }) => classOf(row) === rowClass)) return native;

  let [lo, hi] = [0, 0];
  for (const { row } of pieces) {
    for (let index = 0; index < row.length; index++) {
      const value = row[index];
      if (typeof value !== "number") continue;
      if (!isWhole(value)) return [precision.real, REAL];
      if (value < lo) lo = value;
      if (value > hi) hi = value;
    }
  }
  const type = lo >= INT_MIN && hi <= INT_MAX ? "int" : lo >= 0 && hi <= UINT32.hi ? "uint" : precision.wide;
  return [type, integer(lo, hi)];
}

/** Gives the position of the first element that is neither a number nor a hole, or -1. */
function copyRow(row: Row, target: TypedArray, offset: number): number {
  if (!Array.isArray(row)) {
    if (typeof row[0] === "bigint") return 0;
    target.set(row as TypedArray, offset);
    return -1;
  }
  for (let index = 0; index < row.length; index++) {
    const value: unknown = row[index];
    if (typeof value === "number") target[offset + index] = value;
    else if (value === undefined) target[offset + index] = 0;
    else return index;
  }
  return -1;
}
