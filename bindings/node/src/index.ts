export * from "./gpu";
export { installGlobals } from "./install-globals";
export { loadKernel, type LoadKernelOptions } from "./load-kernel";
export { createWebCL, webcl } from "./node/instances";
export * from "./webcl";
