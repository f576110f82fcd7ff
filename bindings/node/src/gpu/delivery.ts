/** Turns the results of a call into what its caller gets: arrays, textures or a picture. */

import { type FloatArray, type Grid, nest } from "./arrays";
import { type Canvas, draw, flipPixels, type Pixels } from "./pictures";
import type { Runner } from "./runner";
import { hostResult, type Result, Texture } from "./texture";

function toGrid(result: Result | Grid): Grid {
  if ("data" in result) return result;
  try {
    return { data: result.read(), shape: result.shape };
  } finally {
    result.release();
  }
}

export class Delivery {
  pipeline = false;
  /** How many functions of `combineKernels` that have this kernel are running. */
  combined = 0;
  /** Of the last graphical call: its pixels, or the texture that holds them. */
  private picture: Pixels | Texture | undefined;

  constructor(
    private readonly runner: Runner,
    public canvas: () => Canvas | null,
    /** Those of a kernel map's functions. */
    private readonly keys?: readonly string[],
  ) {}

  call(args: readonly unknown[]): unknown {
    const { runner, keys } = this;
    const [result, ...others] = runner
      .run(args)
      .map((each, output) => this.convert(each, output === 0 && runner.graphical));
    return keys ? { ...Object.fromEntries(keys.map((key, position) => [key, others[position]])), result } : result;
  }

  private convert(result: Result | Grid, isPicture: boolean): unknown {
    const { output, session } = this.runner;
    if (this.pipeline || (this.combined > 0 && !isPicture)) {
      const texture = new Texture("data" in result ? hostResult(result) : result, output, session);
      return isPicture ? (this.picture = texture) : texture;
    }
    const grid = toGrid(result);
    if (!isPicture) return nest(grid.data as FloatArray, grid.shape);
    this.picture = toPixels(grid);
    const canvas = this.canvas();
    if (canvas) draw(canvas, this.picture);
    return undefined;
  }

  /** From the top row down, unless `flip`. */
  pixels(flip: boolean): Uint8ClampedArray {
    const { picture } = this;
    if (!picture) throw new Error("there are no pixels yet: make the kernel graphical, and call it");
    const { data, width, height } =
      picture instanceof Texture ? toPixels({ data: picture.result().read(), shape: picture.result().shape }) : picture;
    return flip ? flipPixels(data, width, height) : data.slice();
  }
}

function toPixels({ data, shape: [height, width] }: Grid): Pixels {
  return { data: flipPixels(data as Uint8ClampedArray, width, height), width, height };
}
