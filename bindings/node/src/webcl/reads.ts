/**
 * Brings the results of non-blocking reads to their arrays.
 *
 * An array can be detached, shrunk or collected at any time, so the driver never sees one after a
 * call has returned. It reads into memory of the shim's, and the bytes are copied here, on the
 * JavaScript thread, into as much of the array as is left. `deliverReads` must run wherever a
 * program can learn that a command has ended. A timer serves programs that merely wait.
 */

import { setTimeout } from "node:timers";
import { addon, type Id } from "./addon";

const POLL_MS = 4;

/** The array of each read whose result is still to be copied. */
const pending = new Map<Id, ArrayBufferView>();
let timer: NodeJS.Timeout | undefined;

export function trackRead(id: Id, array: ArrayBufferView): void {
  pending.set(id, array);
  timer ??= setTimeout(poll, POLL_MS).unref();
}

function poll(): void {
  deliverReads();
  timer = pending.size === 0 ? undefined : setTimeout(poll, POLL_MS).unref();
}

export function deliverReads(): void {
  if (pending.size === 0) return;
  for (const id of addon().endedReads()) {
    const array = pending.get(id);
    pending.delete(id);
    if (array !== undefined) addon().collectRead(id, array);
  }
}

/** The reads whose results are still to be copied into some part of `array`. */
export function readsInto(array: ArrayBufferView): Id[] {
  const reads = [];
  for (const [id, target] of pending) if (overlap(target, array)) reads.push(id);
  return reads;
}

function overlap(a: ArrayBufferView, b: ArrayBufferView): boolean {
  if (a.buffer !== b.buffer) return false;
  try {
    return a.byteOffset < b.byteOffset + b.byteLength && b.byteOffset < a.byteOffset + a.byteLength;
  } catch {
    return false; // a DataView has no extent once its buffer is detached
  }
}
