/** Gets the pixels of images, canvases and videos, and puts pixels on canvases. A pixel is four bytes, RGBA, not premultiplied. */

import { WebCLException } from "../../src/webcl";
import { tagOf } from "../../src/webcl/convert";
import { whenFilled } from "../../src/webcl/reads";
import { rowsOf } from "../wire";

export const PIXEL = 4;

export type Canvas = HTMLCanvasElement | OffscreenCanvas;
export type Picture = ImageData | HTMLImageElement | Canvas;

export interface Size {
  width: number;
  height: number;
}

export function isCanvas(value: unknown): value is Canvas {
  return ["HTMLCanvasElement", "OffscreenCanvas"].includes(tagOf(value));
}

export function isPicture(value: unknown): value is Picture {
  return isCanvas(value) || ["ImageData", "HTMLImageElement"].includes(tagOf(value));
}

export function isVideo(value: unknown): value is HTMLVideoElement {
  return tagOf(value) === "HTMLVideoElement";
}

function unusable(why: string): never {
  throw new WebCLException(why, "INVALID_HOST_PTR");
}

/** An image has the size at which it is shown, as the specification says. */
export function sizeOf(source: Picture | HTMLVideoElement): Size {
  if (isVideo(source)) {
    if (source.videoWidth === 0) unusable("the video's size is not known yet: wait for its loadedmetadata event");
    return { width: source.videoWidth, height: source.videoHeight };
  }
  const { width, height } = source;
  const isImage = "complete" in source;
  if (isImage && !(source.complete && source.naturalWidth > 0)) unusable("the image has not been loaded: wait for its load event");
  if (width > 0 && height > 0) return { width, height };
  throw new WebCLException(`the ${isImage ? "image" : "canvas"} is ${width} x ${height}`, isImage ? "INVALID_IMAGE_SIZE" : "INVALID_HOST_PTR");
}

/** Draws `source` on a canvas of our own, since asking a page's canvas for a context would settle its kind. */
export function pixelsOf(source: Picture | HTMLVideoElement, { width, height }: Size): Uint8ClampedArray {
  if ("data" in source) {
    return source.data.byteLength === width * height * PIXEL ? source.data : unusable("the ImageData is detached, or its channels are not bytes");
  }
  try {
    const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
    context.drawImage(source, 0, 0, width, height);
    return context.getImageData(0, 0, width, height).data;
  } catch (error) {
    return refusePixels(error);
  }
}

function refusePixels(error: unknown): never {
  const { name, message } = error as Error;
  if (name === "SecurityError") throw new WebCLException("the pixels come from another origin, which has not allowed it with CORS", "SECURITY_ERR");
  return unusable(`the browser gives no pixels: ${message}`);
}

/** An array to read into. The bytes that a read writes there appear on `canvas`, and the others stay as they are then. */
export function arrayFor(canvas: Canvas): Uint8ClampedArray {
  const { width, height } = sizeOf(canvas);
  let context: CanvasRenderingContext2D | null;
  let image: ImageData;
  try {
    context = (canvas as HTMLCanvasElement).getContext("2d");
    image = new ImageData(width, height);
  } catch (error) {
    return refusePixels(error);
  }
  if (context === null) unusable("the canvas has a context that is not 2D");

  whenFilled.set(image.data, (written) => {
    const [rowBytes, rows, slices] = written.size;
    if (rowBytes * rows * slices === image.data.length) return context.putImageData(image, 0, 0);
    const merged = pixelsOf(canvas, { width, height }) as Uint8ClampedArray<ArrayBuffer>;
    for (const row of rowsOf(image.data, written)) merged.set(row, row.byteOffset);
    context.putImageData(new ImageData(merged, width, height), 0, 0);
  });
  return image.data;
}
