/**
 * `webcl/global`: loading this gives an old program the globals that it had in a browser, as in
 * `node --require webcl/global program.js`. Such programs look for `window.webcl`, so if there is
 * no `window`, the global object gets that name too.
 */

import { installGlobals } from "./install-globals";
import type * as api from "./webcl";

declare global {
  var webcl: api.WebCL;
  var WebCL: typeof api.WebCL;
  var WebCLBuffer: typeof api.WebCLBuffer;
  var WebCLCommandQueue: typeof api.WebCLCommandQueue;
  var WebCLContext: typeof api.WebCLContext;
  var WebCLDevice: typeof api.WebCLDevice;
  var WebCLEvent: typeof api.WebCLEvent;
  var WebCLException: typeof api.WebCLException;
  var WebCLImage: typeof api.WebCLImage;
  var WebCLKernel: typeof api.WebCLKernel;
  var WebCLMemoryObject: typeof api.WebCLMemoryObject;
  var WebCLPlatform: typeof api.WebCLPlatform;
  var WebCLProgram: typeof api.WebCLProgram;
  var WebCLSampler: typeof api.WebCLSampler;
  var WebCLUserEvent: typeof api.WebCLUserEvent;
}

const scope = globalThis as { window?: object };
installGlobals();
installGlobals((scope.window ??= globalThis));
