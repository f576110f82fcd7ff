import { GPU, type KernelOutput, Texture, webcl, WebCL, type WebCLContext, WebCLEvent } from "webcl";

const queue = webcl.createContext(webcl.DEVICE_TYPE_CPU).createCommandQueue();
export const context: WebCLContext = queue.getInfo(WebCL.QUEUE_CONTEXT);
export const name: string = queue.getInfo(WebCL.QUEUE_DEVICE).getInfo(WebCL.DEVICE_NAME);
queue.enqueueMarker(new WebCLEvent());
// @ts-expect-error a context is no event
queue.enqueueMarker(context);
// @ts-expect-error a number is no argument
context.createProgram("").createKernel("k").setArg(0, 1);

const gpu = new GPU();
const kernel = gpu.createKernel(function (a, scale: number) {
  this.color(1, 0, 0);
  return a[this.thread.y][this.thread.x] * scale + this.constants.n;
});
export const corner: number = kernel([[1]], 2)[0][0] + kernel.setPipeline(true)([[1]], 2).toArray()[0][0];
export const output: KernelOutput = kernel();
if (output instanceof Texture) output.toArray()[0][0]++;
export const sum: Float32Array = gpu.createKernelMap({ sum: (a: number) => a }, () => 1)().sum;
export const combined: Float32Array = gpu.combineKernels(kernel, kernel, (a: number[]) => kernel(kernel(a)))([1]);
// @ts-expect-error the result was said to be a row
export const wrong: string = gpu.createKernel<Float32Array>(() => 1)();
// @ts-expect-error there is no such axis
gpu.createKernel(function () { return this.thread.w; });
