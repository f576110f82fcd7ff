/** Pictures as arguments, and the canvas of a `graphical` kernel. To a kernel, row 0 is the bottom one. */

import { tagOf } from "../webcl/convert";
import type { Grid } from "./arrays";

/** @internal What `this.color` takes for a channel that is left out. */
export const BLACK = [0, 0, 0, 1];
/** @internal */
export const NOT_GRAPHICAL = "`this.color` needs the setting `graphical`";

/** Red, green, blue and alpha, from the top row down, as in an `ImageData`. */
export interface Pixels {
  readonly data: Uint8ClampedArray;
  readonly width: number;
  readonly height: number;
}

/** A page's canvas, or any object that has its 2D interface. */
export interface Canvas {
  width: number;
  height: number;
  getContext(kind: "2d"): unknown;
}

interface Context2D {
  createImageData(width: number, height: number): Pixels;
  putImageData(pixels: Pixels, x: number, y: number): void;
}

/** @internal What only a browser can do. */
export interface Page {
  newCanvas(): Canvas;
  /** Undefined unless `source` is an image, a canvas or a video. */
  pixelsOf(source: object): Pixels | undefined;
  /** For a canvas that has a context of another kind. */
  drawWithout2D(canvas: Canvas, pixels: Pixels): void;
}

let page: Page | undefined;

/** @internal */
export function drawOn(given: Page): void {
  page = given;
}

/** @internal Null outside a browser. */
export function newCanvas(): Canvas | null {
  return page?.newCanvas() ?? null;
}

/** @internal */
export function isPage(): boolean {
  return page !== undefined;
}

function pixelsOf(value: unknown): Pixels | undefined {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
  const { data, width, height } = value as Partial<Pixels>;
  if (!data || width === undefined || height === undefined) return page?.pixelsOf(value);
  const isWhole = [width, height].every(Number.isInteger) && data.length === width * height * 4;
  if (tagOf(data) !== "Uint8ClampedArray" && !(isWhole && tagOf(data) === "Uint8Array")) return undefined;
  if (!isWhole)
    throw new TypeError(`a picture of ${width} x ${height} must have four bytes for each pixel in its \`data\``);
  return { data, width, height };
}

/** The same pixels with their rows in the opposite order. */
export function flipPixels(data: Uint8ClampedArray, width: number, height: number): Uint8ClampedArray {
  const flipped = new Uint8ClampedArray(data.length);
  const pitch = 4 * width;
  for (let y = 0; y < height; y++) flipped.set(data.subarray(y * pitch, (y + 1) * pitch), (height - 1 - y) * pitch);
  return flipped;
}

/** @internal The channels of a picture or of an array of pictures; undefined for any other value. */
export function pictureGrid(value: unknown): Grid | undefined {
  const first = pixelsOf(Array.isArray(value) ? value[0] : value);
  if (!first) return undefined;
  const { width, height } = first;
  if (!Array.isArray(value)) return { data: flipPixels(first.data, width, height), shape: [height, width, 4] };
  const data = new Uint8ClampedArray(value.length * first.data.length);
  value.forEach((each: unknown, layer) => {
    const pixels = layer === 0 ? first : pixelsOf(each);
    if (pixels?.width !== width || pixels.height !== height)
      throw new TypeError(`element ${layer} is not a picture of ${width} x ${height}, as the first is`);
    data.set(flipPixels(pixels.data, width, height), layer * first.data.length);
  });
  return { data, shape: [value.length, height, width, 4] };
}

/** @internal */
export function draw(canvas: Canvas, pixels: Pixels): void {
  const { data, width, height } = pixels;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d") as Context2D | null;
  if (!context) {
    if (!page) throw new TypeError("the canvas gives no 2D context");
    return page.drawWithout2D(canvas, pixels);
  }
  const image = context.createImageData(width, height);
  image.data.set(data);
  context.putImageData(image, 0, 0);
}
