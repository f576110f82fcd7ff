/** The back end for Node.js: the addon (see `native/`), loaded on first use so that the package itself loads anywhere. */

import { createRequire } from "node:module";
import { join } from "node:path";
import { WebCLException, type WebCLOptions } from "../webcl";
import type { Backend } from "../webcl/host";

interface Child {
  program: string;
  timeLimit?: number;
  allowUnconfined: boolean;
}

interface Addon {
  Instance: new (options: string, hear: (notice: string) => void, child?: Child) => Pick<Backend, "call" | "close">;
  adjustMemory(bytes: number): void;
}

/** About what a child holds once its driver has built a kernel. */
const CHILD_BYTES = 128 * 2 ** 20;

function load(): Addon {
  try {
    return createRequire(__filename)("../../webcl.node") as Addon;
  } catch (error) {
    const [reason] = (error as Error).message.split("\n");
    throw new WebCLException(`cannot load webcl.node, which "npm run build" makes: ${reason}`);
  }
}

export function connect(options: WebCLOptions, hear: (notice: string) => void): Backend {
  const { isolate, timeLimit, allowUnconfined = false, ...forShim } = options;
  const { Instance, adjustMemory } = load();
  const child = isolate ? { program: join(__dirname, "../../webcl-host"), timeLimit, allowUnconfined } : undefined;
  const instance = new Instance(JSON.stringify(forShim), hear, child);
  return {
    call: (request, array) => instance.call(request, array),
    close: () => instance.close(),
    adjustMemory,
    bytes: isolate ? CHILD_BYTES : 0,
  };
}
