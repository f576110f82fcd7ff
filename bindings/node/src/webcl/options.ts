/** What the embedder allows and asks for. Everything is off by default. */
export interface WebCLOptions {
  /** Lets `WEBCL_system_info` be enabled, which unmasks the names of platforms and devices. */
  systemInfo?: boolean;
  /** Has each launch record its first stray access, for `WebCLCommandQueue.takeFaults`. */
  reportFaults?: boolean;
  /** Ends and fails a launch in which one work-item goes round its loops more often than this. */
  loopBudget?: number;
  /** The most bytes that all unreleased buffers and images may hold together. */
  memoryLimit?: number;
}

/** @internal Returns a copy. A misspelt limit must not pass for no limit. */
export function checkOptions({ systemInfo, reportFaults, loopBudget, memoryLimit, ...unknown }: WebCLOptions): WebCLOptions {
  const [stray] = Object.keys(unknown);
  if (stray !== undefined) throw new TypeError(`createWebCL has no option "${stray}"`);
  for (const [name, flag] of Object.entries({ systemInfo, reportFaults })) {
    if (flag !== undefined && typeof flag !== "boolean") throw new TypeError(`${name} must be true or false`);
  }
  for (const [name, limit] of Object.entries({ loopBudget, memoryLimit })) {
    if (limit !== undefined && !(Number.isSafeInteger(limit) && limit > 0)) {
      throw new TypeError(`${name} must be a whole number above zero`);
    }
  }
  return { systemInfo, reportFaults, loopBudget, memoryLimit };
}
