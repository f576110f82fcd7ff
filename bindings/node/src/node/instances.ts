/** WebCL instances on the back end for Node.js. */

import { checkOptions, type WebCLOptions } from "../webcl/options";
import { openWebCL, type WebCL } from "../webcl/root";
import { connect } from "./backend";

/**
 * Makes a `WebCL` with its own enabled extensions and contexts, as a browser does for each page.
 * Hand it to code that must not choose its own options.
 */
export function createWebCL(options: WebCLOptions = {}): WebCL {
  return openWebCL(connect, checkOptions(options, process.env.WEBCL_ISOLATE === "1"));
}

/** The `WebCL` with default options. */
export const webcl: WebCL = createWebCL();
