// Processes and folders, for tests that need not load the package.

import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

/** The state and the parent of a process, or nothing if it has ended. */
function status(pid) {
  try {
    const [state, parent] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
    return state === "Z" ? undefined : { parent: Number(parent) };
  } catch {
    return undefined;
  }
}

export const isAlive = (pid) => status(pid) !== undefined;

export function childrenOf(pid) {
  return readdirSync("/proc").map(Number).filter((each) => each && status(each)?.parent === pid);
}

export async function until(condition) {
  while (!condition()) await setTimeout(10);
}

export function temporaryFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "webcl-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}
