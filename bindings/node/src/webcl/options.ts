/** What the embedder allows and asks for. Everything but `emulateFp16` is off by default. */
export interface WebCLOptions {
  /** Lets `WEBCL_system_info` be enabled, which unmasks the names of platforms and devices. */
  systemInfo?: boolean;
  /** Has each launch record its first stray access, for `WebCLCommandQueue.takeFaults`. */
  reportFaults?: boolean;
  /** Ends and fails a launch in which one work-item goes round its loops more often than this. */
  loopBudget?: number;
  /** The most bytes that unreleased objects and pending commands may hold together. */
  memoryLimit?: number;
  /** Offers `KHR_fp16` where the driver lacks it. */
  emulateFp16?: boolean;
  /** Runs the validator and the driver in a confined process of this instance's own. Needs Linux. */
  isolate?: boolean;
  /** With `isolate`: loses the instance when one build or one launch takes more milliseconds than this. */
  timeLimit?: number;
  /** With `isolate`: accepts a plain process where the system cannot confine one. */
  allowUnconfined?: boolean;
}

/** @internal Returns a copy. A misspelt limit must not pass for no limit. */
export function checkOptions(given: WebCLOptions, isolateByDefault: boolean): WebCLOptions {
  const { systemInfo, reportFaults, emulateFp16, isolate = isolateByDefault, allowUnconfined, loopBudget, memoryLimit, timeLimit, ...unknown } = given;
  const flags = { systemInfo, reportFaults, emulateFp16, isolate, allowUnconfined };
  const limits = { loopBudget, memoryLimit, timeLimit };
  const [stray] = Object.keys(unknown);
  if (stray !== undefined) throw new TypeError(`createWebCL has no option "${stray}"`);
  for (const [name, flag] of Object.entries(flags)) {
    if (flag !== undefined && typeof flag !== "boolean") throw new TypeError(`${name} must be true or false`);
  }
  for (const [name, limit] of Object.entries(limits)) {
    if (limit !== undefined && !(Number.isSafeInteger(limit) && limit > 0)) {
      throw new TypeError(`${name} must be a whole number above zero`);
    }
  }
  if (timeLimit !== undefined && !isolate) throw new TypeError("timeLimit needs isolate: only a process can be stopped");
  return { ...flags, ...limits };
}
