export * from "./gpu";
export { installGlobals } from "./install-globals";
export { loadKernel, type LoadKernelOptions } from "./load-kernel";
export * from "./webcl";
