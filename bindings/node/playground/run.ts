/** Runs a visitor's kernel over a picture, with the API that any page has. */

import { WebCL, type WebCLCommandQueue as Queue, type WebCLContext, WebCLEvent, type WebCLFault, type WebCLKernel } from "../src/webcl";

export interface Outcome {
  pixels: ImageData;
  faults: WebCLFault[];
  /** The kernel's own time. */
  kernelMs: number;
  /** The rest of the time from the source to the first result, which is mostly the driver's compiler. */
  buildMs: number;
}

/** A quicker run is repeated, since a driver may count its compiler in a kernel's first time. */
const REPEAT_BELOW_MS = 3000;

/** Fills in the parameters by name. Returns how to get the result. */
function bind(context: WebCLContext, kernel: WebCLKernel, picture: ImageData): (queue: Queue, into: Uint8ClampedArray) => void {
  const { width, height, data } = picture;
  let read: ReturnType<typeof bind> | undefined;
  for (let index = 0; index < kernel.getInfo(WebCL.KERNEL_NUM_ARGS); index++) {
    const { name, typeName } = kernel.getArgInfo(index);
    const [flags, contents] = name === "in" ? [WebCL.MEM_READ_ONLY, data] : [WebCL.MEM_READ_WRITE, null];
    if (name === "width" || name === "height") {
      kernel.setArg(index, (typeName === "uint" ? Uint32Array : Int32Array).from([picture[name]]));
    } else if (name !== "in" && name !== "out") {
      throw new Error(`There is nothing to give \`${name}\`. A parameter must be called in, out, width or height.`);
    } else if (typeName === "image2d_t") {
      const image = context.createImage(flags, { width, height }, contents);
      kernel.setArg(index, image);
      if (name === "out") read = (queue, into) => queue.enqueueReadImage(image, true, [0, 0], [width, height], 0, into);
    } else {
      const buffer = context.createBuffer(flags, data.length, contents);
      kernel.setArg(index, buffer);
      if (name === "out") read = (queue, into) => queue.enqueueReadBuffer(buffer, true, 0, into.length, into);
    }
  }
  if (read === undefined) throw new Error("The kernel needs a parameter called `out` to draw in.");
  return read;
}

export function run(webcl: WebCL, source: string, picture: ImageData): Outcome {
  const start = performance.now();
  const context = webcl.createContext();
  try {
    const program = context.createProgram(source);
    program.build();
    const [kernel] = program.createKernelsInProgram();
    if (kernel === undefined) throw new Error("There is no kernel to run.");
    const read = bind(context, kernel, picture);
    const queue = context.createCommandQueue(null, WebCL.QUEUE_PROFILING_ENABLE);
    const launch = (): number => {
      const event = new WebCLEvent();
      queue.enqueueNDRangeKernel(kernel, 2, null, [picture.width, picture.height], null, null, event);
      queue.finish();
      return (event.getProfilingInfo(WebCL.PROFILING_COMMAND_END) - event.getProfilingInfo(WebCL.PROFILING_COMMAND_START)) / 1e6;
    };

    const [once, pixels] = [launch(), new ImageData(picture.width, picture.height)];
    read(queue, pixels.data);
    const [firstMs, faults] = [performance.now() - start, queue.takeFaults()];
    const kernelMs = once < REPEAT_BELOW_MS ? Math.min(once, launch()) : once;
    return { pixels, faults, kernelMs, buildMs: Math.max(0, firstMs - kernelMs) };
  } finally {
    context.releaseAll();
  }
}
