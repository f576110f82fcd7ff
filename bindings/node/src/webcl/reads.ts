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

interface Read {
  id: Id;
  array: ArrayBufferView;
}

const POLL_MS = 4;

/** In the order of their enqueueing. */
let pending: Read[] = [];
/** The same, by the memory that they will be copied to. */
const byBuffer = new Map<ArrayBufferLike, Set<Read>>();
let timer: NodeJS.Timeout | undefined;

export function trackRead(id: Id, array: ArrayBufferView): void {
  const read = { id, array };
  pending.push(read);
  byBuffer.set(array.buffer, (byBuffer.get(array.buffer) ?? new Set<Read>()).add(read));
  timer ??= setTimeout(poll, POLL_MS).unref();
}

function poll(): void {
  deliverReads();
  timer = pending.length === 0 ? undefined : setTimeout(poll, POLL_MS).unref();
}

export function deliverReads(): void {
  if (pending.length === 0) return;
  // From the newest back, so that no read is found to have ended without those that it waited for.
  const ended = new Set(pending.toReversed().filter(({ id }) => addon().readHasEnded(id)));
  const reads = pending;
  pending = reads.filter((read) => !ended.has(read));
  for (const read of reads) if (ended.has(read)) deliver(read);
}

function deliver(read: Read): void {
  const { buffer } = read.array;
  const others = byBuffer.get(buffer);
  if (others?.delete(read) && others.size === 0) byBuffer.delete(buffer);
  addon().collectRead(read.id, read.array);
}

/** The reads whose results are still to be copied into some part of `array`. */
export function readsInto(array: ArrayBufferView): Id[] {
  if (pending.length === 0) return [];
  return [...(byBuffer.get(array.buffer) ?? [])].filter((read) => overlap(read.array, array)).map((read) => read.id);
}

function overlap(a: ArrayBufferView, b: ArrayBufferView): boolean {
  try {
    return a.byteOffset < b.byteOffset + b.byteLength && b.byteOffset < a.byteOffset + a.byteLength;
  } catch {
    return false; // a DataView has no extent once its buffer is detached
  }
}
