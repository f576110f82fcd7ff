import assert from "node:assert/strict";
import { readlinkSync } from "node:fs";
import { childrenOf } from "../system.mjs";
import { FILL, open, setArgs } from "../webcl/helpers.mjs";

export { childrenOf, isAlive, until } from "../system.mjs";

export const ENDLESS = "kernel void k(volatile global int *a, int x) { while (*a != x) {} }";

/** Far above any limit that the tests set, so that only a hang fails on a busy machine. */
export const inTime = { timeout: 120_000 };

export function describeChild(warden) {
  return { warden, worker: childrenOf(warden)[0], folder: readlinkSync(`/proc/${warden}/cwd`) };
}

/** As `open`, isolated, and with the instance's processes and folder. */
export function isolated(t, options) {
  const before = childrenOf(process.pid);
  const cl = open(t, { isolate: true, timeLimit: undefined, ...options });
  return { ...cl, ...describeChild(childrenOf(process.pid).find((pid) => !before.includes(pid))) };
}

export function kernelOf({ build, buffer }, source) {
  return setArgs(build(source).createKernel("k"), buffer(64), Int32Array.of(1));
}

export function assertWorks({ queue, build, buffer, contents }) {
  const out = buffer(8);
  queue.enqueueNDRangeKernel(setArgs(build(FILL).createKernel("fill"), out, Int32Array.of(6)), 1, null, [2]);
  assert.deepEqual(contents(out, Int32Array), [6, 6]);
}

/** The exception that a callback is given. */
export function errorOf(register) {
  return new Promise((resolve) => register((_, error) => resolve(error)));
}
