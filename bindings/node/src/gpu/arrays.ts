/** Flat arrays on the host, and the nested form in which users see them. */

import { describe } from "./errors";

export type TypedArray =
  | Float32Array
  | Float64Array
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array;

export type FloatArray = Float32Array | Float64Array;

/** Rows of numbers, in as many arrays as there are further dimensions. */
export type Nested<Row> = Row | Nested<Row>[];

/** `[width, height, depth]`, of which the last two are optional, or the same by axis. */
export type Size = ArrayLike<number> | { readonly x: number; readonly y?: number; readonly z?: number };

/** @internal Bytes are the channels of pixels, and stand for numbers from 0 to 1. */
export type GridData = FloatArray | Uint8ClampedArray;

/** @internal */
export function toNumbers(data: GridData): FloatArray {
  return data instanceof Uint8ClampedArray ? new Float32Array(data).map((byte) => byte / 255) : data;
}

/** @internal Numbers in row-major order. `shape` is outermost first, the reverse of a `Size`. */
export interface Grid {
  readonly data: GridData;
  readonly shape: readonly number[];
}

const MAX_ELEMENTS = 2 ** 31 - 1;

/** @internal True for arrays of any realm. */
export function isArray(value: unknown): value is readonly unknown[] | TypedArray {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** @internal */
export function product(lengths: readonly number[]): number {
  return lengths.reduce((a, b) => a * b, 1);
}

/** @internal Checks a `Size`, which errors call `what`. */
export function toLengths(size: unknown, what: string): number[] {
  let lengths: unknown[];
  if (isArray(size)) lengths = Array.from<unknown>(size);
  else if (typeof size === "object" && size !== null && "x" in size) {
    const { x, y, z } = size as Record<string, unknown>;
    lengths = z !== undefined ? [x, y, z] : y !== undefined ? [x, y] : [x];
  } else throw new TypeError(`${what} must be [width, height, depth] or {x, y, z}, not ${describe(size)}`);

  if (lengths.length < 1 || lengths.length > 3) {
    throw new RangeError(`${what} must have 1 to 3 dimensions, not ${lengths.length}`);
  }
  const checked = lengths.map((length) => {
    if (typeof length === "number" && Number.isInteger(length) && length > 0) return length;
    throw new RangeError(`each dimension of ${what} must be a whole number above zero, not ${describe(length)}`);
  });
  if (product(checked) > MAX_ELEMENTS) throw new RangeError(`${what} must have at most ${MAX_ELEMENTS} elements`);
  return checked;
}

/** @internal The rows of a typed array share its memory. */
export function nest<Row extends TypedArray | readonly number[]>(data: Row, shape: readonly number[]): Nested<Row> {
  if (shape.length === 1) return data;
  const flat: TypedArray | readonly number[] = data;
  const rows = (start: number, depth: number): Nested<Row> => {
    const end = start + shape[depth];
    if (depth === shape.length - 1)
      return ("subarray" in flat ? flat.subarray(start, end) : flat.slice(start, end)) as Row;
    const stride = product(shape.slice(depth + 1));
    return Array.from({ length: shape[depth] }, (_, index) => rows(start + index * stride, depth + 1));
  };
  return rows(0, 0);
}

/** A flat array that kernels index as if it had rows. It is sent to the device without repacking. */
export class Input {
  readonly value: TypedArray | readonly number[];
  /** Width, height and depth. */
  readonly size: readonly number[];

  constructor(value: TypedArray | readonly number[], size: Size) {
    if (!isArray(value)) throw new TypeError(`input needs a flat array, not ${describe(value)}`);
    this.value = value;
    this.size = Object.freeze(toLengths(size, "the size of an input"));
    this.shape();
  }

  /** @internal Checks the length again, since an array can shrink. */
  shape(): number[] {
    if (this.value.length !== product(this.size)) {
      throw new RangeError(`an input of ${this.value.length} elements cannot have the size ${this.size.join(" x ")}`);
    }
    return this.size.toReversed();
  }

  toArray(): Nested<TypedArray | readonly number[]> {
    return nest(this.value, this.shape());
  }
}

/** `new Input(value, size)`. */
export function input(value: TypedArray | readonly number[], size: Size): Input {
  return new Input(value, size);
}
