/** The specification's interfaces. */

export { WebCLContext } from "./context";
export { WebCLEvent, WebCLUserEvent } from "./event";
export { WebCLException } from "./exception";
export { WebCLKernel } from "./kernel";
export { WebCLBuffer, WebCLImage, WebCLMemoryObject } from "./memory";
export { WebCLDevice, WebCLPlatform } from "./platform";
export { WebCLProgram } from "./program";
export { WebCLCommandQueue } from "./queue";
export { WebCL } from "./root";
export { WebCLSampler } from "./sampler";
