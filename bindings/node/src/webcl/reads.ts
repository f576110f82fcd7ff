/**
 * Brings the results of non-blocking reads to their arrays.
 *
 * An array can be detached, shrunk or collected at any time, so the driver never sees one after a
 * call has returned. It reads into memory of the shim's, and the bytes are copied here, on the
 * JavaScript thread, into as much of the array as is left. `deliverReads` must run wherever a
 * program can learn that a command has ended. A timer serves programs that merely wait.
 */

import type { Host } from "./host";
import type { Id, Rows } from "./messages";
import type { Handle } from "./object";
import { startTimer, type Timer } from "./timer";

const POLL_MS = 4;

interface Read {
  id: Id;
  /** Keeps the instance open. */
  queue: Handle;
  array: ArrayBufferView;
}

/** The reads of each instance whose results are still to be copied. */
const pending = new Map<Host, Map<Id, Read>>();
let timer: Timer | undefined;

/** @internal For an array that stands for something else, such as a canvas: what to do once it is filled. */
export const whenFilled = new WeakMap<ArrayBufferView, (written: Rows) => void>();

/** @internal */
export function trackRead(read: Read): void {
  const { host } = read.queue;
  pending.set(host, (pending.get(host) ?? new Map<Id, Read>()).set(read.id, read));
  timer ??= startTimer(poll, POLL_MS);
}

function poll(): void {
  for (const host of pending.keys()) host.inBackground(() => deliverReads(host));
  timer = pending.size === 0 ? undefined : startTimer(poll, POLL_MS);
}

/** @internal Throws if the instance is lost with results still to come. */
export function deliverReads(host: Host): void {
  const reads = pending.get(host);
  if (reads === undefined) return;
  try {
    for (const id of host.call("ended_reads")) {
      const array = reads.get(id)?.array;
      reads.delete(id);
      const written = array && host.callWith(array, "collect_read", id);
      if (written) whenFilled.get(array)?.(written);
    }
  } finally {
    if (reads.size === 0 || host.loss) pending.delete(host);
  }
}

/** @internal The reads, of any instance, whose results are still to be copied into some part of `array`. */
export function readsInto(array: ArrayBufferView): Read[] {
  const found = [];
  for (const [host, reads] of pending) {
    if (!host.loss) for (const read of reads.values()) if (overlap(read.array, array)) found.push(read);
  }
  return found;
}

function overlap(a: ArrayBufferView, b: ArrayBufferView): boolean {
  if (a.buffer !== b.buffer) return false;
  try {
    return a.byteOffset < b.byteOffset + b.byteLength && b.byteOffset < a.byteOffset + a.byteLength;
  } catch {
    return false; // a DataView has no extent once its buffer is detached
  }
}
