/** JavaScript mode: calls the kernel function once for each element of the output. */

import { type FloatArray, type Grid, Input, isArray, product } from "../arrays";
import { describe } from "../errors";
import type { KernelSource } from "../parse";
import { BLACK, NOT_GRAPHICAL } from "../pictures";
import type { Call } from "../settings";
import { Shaped } from "../texture";
import type { Rebuilt } from "./rebuild";
import { zeroPadded } from "./runtime";

/** Gives a grid for each output. */
export function runInJavaScript({ kernel, runtime, usesOriginals }: Rebuilt, source: KernelSource, call: Call): Grid[] {
  const prepare = (value: unknown): unknown => {
    const plain = value instanceof Shaped || value instanceof Input ? value.toArray() : value;
    const seen = usesOriginals ? zeroPadded(plain) : plain;
    return value instanceof Shaped ? Object.assign(seen as object, value.members) : seen;
  };
  const args = call.args.map(prepare);
  const { context } = runtime;
  const { thread } = context;
  const [width, height = 1, depth = 1] = call.output;
  context.dimensions = context.output = { x: width, y: height, z: depth };
  context.constants = Object.fromEntries([...call.constants].map(([name, value]) => [name, prepare(value)]));

  const pixels = source.graphical ? new Uint8ClampedArray(4 * product(call.output)) : undefined;
  const results = Array.from({ length: 1 + source.mapped.length }, () => new Results(call));
  let position = 0;
  runtime.outputs = {
    put: (output, value) => results[output].put(position, value),
    color(channels) {
      if (!pixels) throw new TypeError(NOT_GRAPHICAL);
      if (isArray(channels[0])) throw new TypeError("`this.color` takes numbers, not an array");
      for (let lane = 0; lane < 4; lane++) {
        pixels[4 * position + lane] = Math.round(255 * Number(lane < channels.length ? channels[lane] : BLACK[lane]));
      }
    },
  };
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        thread.x = x;
        thread.y = y;
        thread.z = z;
        const value = kernel.apply(context, args);
        if (!pixels) results[0].put(position, value);
        position++;
      }
    }
  }
  return results.map((each, output) =>
    pixels && output === 0 ? { data: pixels, shape: [height, width, 4] } : each.grid(),
  );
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
    else if (value === undefined || value === 0 || Number.isNaN(value))
      this.data.fill(0, position * this.lanes, (position + 1) * this.lanes);
    else {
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
