/** `WEBCL_html_image` and `WEBCL_html_video`. Each of their methods turns into the core's form, with an array of pixels. */

import { WebCL, WebCLCommandQueue, WebCLContext, type WebCLDevice, WebCLException, type WebCLImage } from "../../src/webcl";
import { toCoordinates, toUint } from "../../src/webcl/convert";
import { type Handle, toHandle } from "../../src/webcl/object";
import { arrayFor, type Canvas, isCanvas, isPicture, isVideo, type Picture, PIXEL, pixelsOf, type Size, sizeOf } from "./pictures";

const IMAGE = "WEBCL_html_image";
const VIDEO = "WEBCL_html_video";

type Method = (...args: unknown[]) => unknown;

/** One more form of a method: that in which the argument at `position` is a `Source`. */
interface Form<Self, Source> {
  extension: string;
  position: number;
  matches(value: unknown): value is Source;
  /** Has `core` do the work. */
  run(core: Method, source: Source, args: unknown[], self: Self): unknown;
}

/** The video that each image was made from. */
const videos = new WeakMap<object, HTMLVideoElement>();

function contextOf(self: unknown): Handle {
  return self instanceof WebCLContext ? toHandle(self, "WebCLContext") : toHandle(self, "WebCLCommandQueue").related[0];
}

/** What is known to be enabled in each context, which never changes. */
const enabled = new WeakMap<Handle, Set<string>>();

function checkEnabled(context: Handle, extension: string): void {
  const known = enabled.get(context) ?? new Set();
  if (!known.has(extension) && !context.host.call("has_extension", context.id, extension)) {
    throw new WebCLException(`${extension} was not enabled when the context was made`, "WEBCL_EXTENSION_NOT_ENABLED");
  }
  enabled.set(context, known.add(extension));
}

function overload<Self extends object, Source>(prototype: Self, name: keyof Self & string, form: Form<Self, Source>): void {
  const core = prototype[name] as Method;
  function method(this: Self, ...args: unknown[]): unknown {
    const source = args[form.position];
    if (!form.matches(source)) return core.apply(this, args);
    checkEnabled(contextOf(this), form.extension);
    return form.run(core.bind(this), source, args, this);
  }
  Object.defineProperties(method, { name: { value: name }, length: { value: core.length } });
  Object.defineProperty(prototype, name, { value: method });
}

function limitOf(context: WebCLContext, name: number): number {
  return Math.max(...context.getInfo(WebCL.CONTEXT_DEVICES).map((device: WebCLDevice) => device.getInfo(name) as number));
}

/** Comes before the browser is asked for the pixels, of which there may be billions. */
function checkImageSize(context: WebCLContext, { width, height }: Size): void {
  const [mostWide, mostHigh] = [limitOf(context, WebCL.DEVICE_IMAGE2D_MAX_WIDTH), limitOf(context, WebCL.DEVICE_IMAGE2D_MAX_HEIGHT)];
  if (width <= mostWide && height <= mostHigh) return;
  throw new WebCLException(`the source is ${width} x ${height}, and an image can be at most ${mostWide} x ${mostHigh}`, "INVALID_IMAGE_SIZE");
}

/**
 * The row pitch for a box in a picture. One that is no rectangle of the picture is taken from its
 * bytes as packed rows, as the conformance suite wants.
 */
function pitchFor({ width, height }: Size, origin: number[], region: number[]): number {
  const extent = [width * PIXEL, height, 1];
  return extent.every((most, axis) => origin[axis] + region[axis] <= most) ? extent[0] : 0;
}

function toRectForm(size: Size, pixels: ArrayBufferView, args: unknown[]): unknown[] {
  const [buffer, blocking, bufferOrigin, givenOrigin, givenRegion, rowPitch, slicePitch, , ...events] = args;
  const [origin, region] = [toCoordinates(givenOrigin, 3, "the picture's origin"), toCoordinates(givenRegion, 3, "region")];
  return [buffer, blocking, bufferOrigin, origin, region, rowPitch, slicePitch, pitchFor(size, origin, region), 0, pixels, ...events];
}

/** The region is at the picture's top left. */
function toImageForm({ width, height }: Size, pixels: ArrayBufferView, args: unknown[]): unknown[] {
  const [image, blocking, origin, givenRegion, , ...events] = args;
  const region = toCoordinates(givenRegion, 2, "region");
  if (region[0] > width || region[1] > height) {
    throw new WebCLException(`region is ${region.join(" x ")}, and the picture is ${width} x ${height}`, "INVALID_VALUE");
  }
  return [image, blocking, origin, region, width * PIXEL, pixels, ...events];
}

function addImageMethods(context: WebCLContext, queue: WebCLCommandQueue): void {
  const from = <Self>(position: number, run: (core: Method, picture: Picture, size: Size, args: unknown[], self: Self) => unknown): Form<Self, Picture> =>
    ({ extension: IMAGE, position, matches: isPicture, run: (core, picture, args, self) => run(core, picture, sizeOf(picture), args, self) });
  const to = (position: number, convert: (size: Size, pixels: ArrayBufferView, args: unknown[]) => unknown[]): Form<WebCLCommandQueue, Canvas> =>
    ({ extension: IMAGE, position, matches: isCanvas, run: (core, canvas, args) => core(...convert(canvas, arrayFor(canvas), args)) });

  overload(context, "createBuffer", from(1, (core, picture, size, [flags], self) => {
    const [bytes, most] = [size.width * size.height * PIXEL, limitOf(self, WebCL.DEVICE_MAX_MEM_ALLOC_SIZE)];
    if (bytes > most) throw new WebCLException(`the source has ${bytes} bytes, and DEVICE_MAX_MEM_ALLOC_SIZE is ${most}`, "INVALID_IMAGE_SIZE");
    return core(flags, bytes, pixelsOf(picture, size));
  }));
  overload(context, "createImage", from(1, (core, picture, size, [flags], self) => {
    checkImageSize(self, size);
    return core(flags, size, pixelsOf(picture, size));
  }));

  overload(queue, "enqueueWriteBuffer", from(3, (core, picture, size, [buffer, blocking, offset, , ...events]) => {
    const pixels = pixelsOf(picture, size);
    return core(buffer, blocking, offset, pixels.length, pixels, ...events);
  }));
  overload(queue, "enqueueWriteBufferRect", from(7, (core, picture, size, args) => core(...toRectForm(size, pixelsOf(picture, size), args))));
  overload(queue, "enqueueWriteImage", from(4, (core, picture, size, args) => core(...toImageForm(size, pixelsOf(picture, size), args))));

  overload(queue, "enqueueReadBuffer", to(4, (_, pixels, args) => args.with(4, pixels)));
  overload(queue, "enqueueReadBufferRect", to(7, toRectForm));
  overload(queue, "enqueueReadImage", to(4, toImageForm));
}

function addVideoMethods(context: WebCLContext, queue: WebCLCommandQueue): void {
  overload(context, "createImage", {
    extension: VIDEO,
    position: 1,
    matches: isVideo,
    run(core, video, [flags], self) {
      if (toUint(flags, "memFlags") !== WebCL.MEM_READ_ONLY) throw new WebCLException("memFlags must be MEM_READ_ONLY for a video", "INVALID_VALUE");
      const size = sizeOf(video);
      // The specification bounds the element's size too.
      checkImageSize(self, { width: Math.max(size.width, video.width), height: Math.max(size.height, video.height) });
      const image = core(flags, size, pixelsOf(video, size)) as WebCLImage;
      videos.set(image, video);
      return image;
    },
  });
  overload(queue, "enqueueWriteImage", {
    extension: VIDEO,
    position: 2,
    matches: isVideo,
    run(core, video, [image, blocking, , ...events]) {
      const { host, id } = toHandle(image, "WebCLImage", "image");
      sizeOf(video);
      if (videos.get(image as object) !== video) throw new WebCLException("the image was not made from this video", "INVALID_MEM_OBJECT");
      // A video whose size has changed is scaled to the image.
      const size = host.call("image_descriptor", id);
      return core(image, blocking, [0, 0], [size.width, size.height], 0, pixelsOf(video, size), ...events);
    },
  });
}

export function addHtmlMethods(): void {
  addImageMethods(WebCLContext.prototype, WebCLCommandQueue.prototype);
  addVideoMethods(WebCLContext.prototype, WebCLCommandQueue.prototype);
}
