/** WebCL 1.0. The rules are the shim's; these classes convert values and keep objects' identity. */

import * as classes from "./classes";

export * from "./classes";
export type { WebCLCallback } from "./event";
export type { WebCLFault } from "./fault";
export type { WebCLKernelArgInfo } from "./kernel";
export type { WebCLImageDescriptor } from "./memory";
export type { WebCLOptions } from "./options";

// WebIDL makes methods enumerable, and old debuggers and wrappers rely on that.
for (const { prototype } of Object.values(classes)) {
  for (const name of Object.getOwnPropertyNames(prototype)) {
    if (name !== "constructor") Object.defineProperty(prototype, name, { enumerable: true });
  }
}
