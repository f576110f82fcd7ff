import { webcl } from "./node/instances";
import type { WebCL } from "./webcl";
import { defineGlobals } from "./webcl/globals";

/**
 * Defines `webcl` and the `WebCL*` classes on `target`, as a browser does on `window`, for programs
 * that expect them there. `instance` becomes `webcl`.
 */
export function installGlobals(target: object = globalThis, instance: WebCL = webcl): void {
  defineGlobals(target, instance);
}
