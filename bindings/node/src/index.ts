import { runOn } from "./gpu/device/device";
import { createWebCL } from "./node/instances";

export * from "./gpu";
export { installGlobals } from "./install-globals";
export type { LoadKernelOptions } from "./load-kernel";
export { createWebCL, webcl } from "./node/instances";
export { loadKernel } from "./node/load-kernel";
export * from "./webcl";

runOn(createWebCL());
