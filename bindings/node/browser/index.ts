/** The script that `webcl-serve` gives to pages and workers. It only defines globals. */

import { GPU } from "../src/gpu";
import { runOn } from "../src/gpu/device/device";
import { drawOn } from "../src/gpu/pictures";
import { download, findKernel, type LoadKernelOptions } from "../src/load-kernel";
import { defineGlobals } from "../src/webcl/globals";
import { openWebCL } from "../src/webcl/root";
import { connect } from "./backend";
import { addHtmlMethods } from "./html/methods";
import { page } from "./page";
import { startRelay } from "./relay";

const INSTALLED = Symbol.for("webcl.installed");

/** A path is relative to the page, or to the worker's script. */
function loadKernel(location: string | URL, options: LoadKernelOptions = {}): Promise<string> {
  return findKernel(download, location, options);
}

// A page that counts its scripts finds only its own.
const script = globalThis.document?.currentScript;
if (script?.hasAttribute("data-injected")) script.remove();

// A page may include by hand what it was given already.
if (!(INSTALLED in globalThis)) {
  Object.defineProperty(globalThis, INSTALLED, { value: true });
  startRelay();
  addHtmlMethods();
  drawOn(page);
  runOn(openWebCL(connect, {}));
  defineGlobals(globalThis, openWebCL(connect, {}), { GPU, loadKernel });
}
