import { webcl } from "./node/instances";
import * as api from "./webcl";

/**
 * Defines `webcl` and the `WebCL*` classes on `target`, as a browser does on `window`, for programs
 * that expect them there. `instance` becomes `webcl`.
 */
export function installGlobals(target: object = globalThis, instance: api.WebCL = webcl): void {
  const classes = Object.entries(api).filter(([name]) => name.startsWith("WebCL"));
  for (const [name, value] of [...classes, ["webcl", instance] as const]) {
    Object.defineProperty(target, name, { value, writable: true, configurable: true, enumerable: name === "webcl" });
  }
}
