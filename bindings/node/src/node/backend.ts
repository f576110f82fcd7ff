/** The back end for Node.js: the addon (see `native/`), loaded on first use so that the package itself loads anywhere. */

import { existsSync } from "node:fs";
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

/** What the package may be installed as, for when a bundler has moved this code out of it. */
const NAMES = ["webcl", "gpu.js"];
const NOT_FOUND =
  'in a checkout, "npm run build" makes it; a bundler cannot take it along, so keep the package in a node_modules beside or above the bundle';

/** Gives the addon and its folder. */
function load(): [Addon, string] {
  const require = createRequire(__filename);
  const installed = (require.resolve.paths("webcl") ?? []).flatMap((modules) =>
    NAMES.map((name) => join(modules, name)),
  );
  const folder = [join(__dirname, "../.."), ...installed].find((each) => existsSync(join(each, "webcl.node")));
  if (folder === undefined) throw new WebCLException(`cannot find webcl.node: ${NOT_FOUND}`);
  try {
    return [require(join(folder, "webcl.node")) as Addon, folder];
  } catch (error) {
    throw new WebCLException(`cannot load webcl.node: ${(error as Error).message.split("\n")[0]}`);
  }
}

export function connect(options: WebCLOptions, hear: (notice: string) => void): Backend {
  const { isolate, timeLimit, allowUnconfined = false, ...forShim } = options;
  const [{ Instance, adjustMemory }, folder] = load();
  const child = isolate ? { program: join(folder, "webcl-host"), timeLimit, allowUnconfined } : undefined;
  const instance = new Instance(JSON.stringify(forShim), hear, child);
  return {
    call: (request, array) => instance.call(request, array),
    close: () => instance.close(),
    adjustMemory,
    bytes: isolate ? CHILD_BYTES : 0,
  };
}
