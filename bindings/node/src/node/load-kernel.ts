import { readFile } from "node:fs/promises";
import { findKernel, type LoadKernelOptions } from "../load-kernel";

/**
 * Resolves to the source text at `location`: the id of a script element, inline or with `src`, if
 * there is a global `document` that has one; else an `http`, `https`, `file`, `data` or `blob` URL;
 * else the path of a file.
 */
export function loadKernel(location: string | URL, options: LoadKernelOptions = {}): Promise<string> {
  return findKernel(readFile, location, options);
}
