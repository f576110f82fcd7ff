/**
 * GPU.js's API on WebCL. A call takes one of two roads from `parse`:
 *
 * - `lower` inlines it into a small tree, `analyse` finds each value's range, `emit` writes OpenCL C,
 *   and `device` runs that through the public WebCL API;
 * - `javascript` runs it on the host.
 *
 * `runner` chooses between them, and `delivery` makes arrays, textures or a picture of the result.
 */

export { alias } from "./alias";
export { Input, input, type Nested, type Size } from "./arrays";
export { TranslationError } from "./errors";
export { GPU, type KernelFunction, type MappedFunctions } from "./gpu";
export type { KernelThis } from "./javascript/runtime";
export type { Kernel, KernelOutput } from "./kernel";
export type { GPUSettings, KernelSettings } from "./settings";
export { Texture } from "./texture";
export { utils } from "./utils";
