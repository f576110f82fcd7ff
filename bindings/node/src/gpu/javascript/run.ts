/** JavaScript mode: calls the kernel function once for each element of the output. */

import { type FloatArray, type Grid, Input, isArray, product } from "../arrays";
import { describe } from "../errors";
import type { Call } from "../settings";
import { Texture } from "../texture";
import type { Rebuilt } from "./rebuild";
import { zeroPadded } from "./runtime";

export function runInJavaScript({ kernel, runtime, usesOriginals }: Rebuilt, call: Call): Grid {
  const prepare = (value: unknown): unknown => {
    const plain = value instanceof Texture || value instanceof Input ? value.toArray() : value;
    return usesOriginals ? zeroPadded(plain) : plain;
  };
  const args = call.args.map(prepare);
  const { context } = runtime;
  const { thread } = context;
  const [width, height = 1, depth = 1] = call.output;
  context.dimensions = context.output = { x: width, y: height, z: depth };
  context.constants = Object.fromEntries([...call.constants].map(([name, value]) => [name, prepare(value)]));

  const results = new Results(call);
  let position = 0;
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        thread.x = x;
        thread.y = y;
        thread.z = z;
        results.put(position++, kernel.apply(context, args));
      }
    }
  }
  return results.grid();
}

/** Collects results. The first array among them settles the length of all. */
class Results {
  private data: FloatArray;
  private lanes = 0;

  constructor(private readonly call: Call) {
    this.data = this.allocate(1);
  }

  private allocate(lanes: number): FloatArray {
    const length = product(this.call.output) * lanes;
    return this.call.precision === "double" ? new Float64Array(length) : new Float32Array(length);
  }

  put(position: number, value: unknown): void {
    if (typeof value === "number" && this.lanes === 0) this.data[position] = value;
    else if (isArray(value)) this.putArray(position, value);
    else if (typeof value === "boolean" && this.lanes === 0) this.data[position] = Number(value);
    // Among arrays, a stray row or a missing result is all zeros.
    else if (value !== undefined && value !== 0 && !Number.isNaN(value)) {
      const wanted = this.lanes > 0 ? `arrays of ${this.lanes} numbers` : "numbers or arrays of 2 to 4 numbers";
      throw new TypeError(`the kernel must return ${wanted}, not ${describe(value)}`);
    }
  }

  private putArray(position: number, value: ArrayLike<unknown>): void {
    if (this.lanes === 0 && value.length >= 2 && value.length <= 4) {
      if (this.data.some(Boolean)) throw new TypeError("the kernel returns both numbers and arrays");
      this.lanes = value.length;
      this.data = this.allocate(this.lanes);
    }
    if (this.lanes === 0 || value.length !== this.lanes) {
      throw new TypeError(`the kernel must return arrays of ${this.lanes || "2 to 4"} numbers, not of ${value.length}`);
    }
    for (let lane = 0; lane < this.lanes; lane++) {
      const element = value[lane] ?? 0;
      if (typeof element !== "number" && typeof element !== "boolean") {
        throw new TypeError(`the kernel must return arrays of numbers, but one holds ${describe(element)}`);
      }
      this.data[position * this.lanes + lane] = Number(element);
    }
  }

  grid(): Grid {
    const shape = this.call.output.toReversed();
    return { data: this.data, shape: this.lanes > 0 ? [...shape, this.lanes] : shape };
  }
}
