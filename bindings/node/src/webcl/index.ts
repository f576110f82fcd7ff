/** WebCL 1.0. The rules are the shim's; these classes convert values and keep objects' identity. */

export { WebCLContext } from "./context";
export { type WebCLCallback, WebCLEvent, WebCLUserEvent } from "./event";
export { WebCLException } from "./exception";
export type { WebCLFault } from "./fault";
export { WebCLKernel, type WebCLKernelArgInfo } from "./kernel";
export { WebCLBuffer, WebCLImage, type WebCLImageDescriptor, WebCLMemoryObject } from "./memory";
export type { WebCLOptions } from "./options";
export { WebCLDevice, WebCLPlatform } from "./platform";
export { WebCLProgram } from "./program";
export { WebCLCommandQueue } from "./queue";
export { WebCL } from "./root";
export { WebCLSampler } from "./sampler";
