/**
 * The fast transport. A blocked thread cannot use a WebSocket, so a worker holds one for it.
 *
 * That needs shared memory, and so a page that is cross-origin isolated. The worker may not start
 * until the page first yields, and calls go by request until it has.
 */

import { CLOSED, Mailbox, WRITTEN } from "./mailbox";
import { httpUrl, IN_WORKER, post, socketUrl, textOf } from "./server";
import type { Reader } from "./wire";

/** `relay-worker.ts`, as the bundler made it. */
declare const RELAY_WORKER: string;

/** How long a page spins before it sleeps and leaves its core to the kernel, and the time that it adds for a transfer. */
const SPIN_MS = 3;
const SPIN_MS_PER_BYTE = 2 / 2 ** 20;
/**
 * In Firefox a worker's socket needs the page's thread, and so moves only while the page sleeps.
 * That is worth it from this many bytes.
 */
const IS_FIREFOX = navigator.userAgent.includes("Gecko/");
const WORTH_SLEEPING = 256 << 10;
/** How long a page waits for a reply on which the server is not working. The browser may have ended the worker. */
const SILENCE_MS = 30_000;
/** How often a worker that waits looks whether the socket has closed. */
const LOOK_MS = 100;

let ready: { worker: Worker; mailbox: Mailbox } | undefined;

export function startRelay(): void {
  if (!crossOriginIsolated || typeof Worker === "undefined") return;
  // There, about one `new Worker` in fifty never returns.
  if (IS_FIREFOX && IN_WORKER) return;
  const url = URL.createObjectURL(new Blob([RELAY_WORKER], { type: "text/javascript" }));
  const [worker, mailbox] = [new Worker(url, { name: "WebCL" }), new Mailbox()];
  worker.onmessage = () => {
    URL.revokeObjectURL(url);
    ready = { worker, mailbox };
  };
  worker.postMessage({ url: socketUrl("calls"), memory: mailbox.memory });
}

/** Sleeps while the server works on a call, which on a page's own thread only a request can do. Returns whether it still does. */
function sleep(instance: string): boolean {
  try {
    return textOf(post(httpUrl("wait", `instance=${instance}`))) === "busy";
  } catch {
    return false; // a page may make no request in `beforeunload`
  }
}

function waitInPage(control: Int32Array, written: number, instance: string, spinMs: number): void {
  for (let lastSign = performance.now(); !Atomics.load(control, CLOSED); ) {
    const start = performance.now();
    do {
      for (let round = 0; round < 1000; round++) if (Atomics.load(control, WRITTEN) !== written) return;
    } while (performance.now() - start < spinMs);
    if (sleep(instance)) lastSign = performance.now();
    else if (start - lastSign > SILENCE_MS) Atomics.store(control, CLOSED, 1);
  }
}

/** As a transport, unless a request is the only way, or the better one. */
export function byRelay(instance: string, call: Uint8Array<ArrayBuffer>, bulk: number): Reader | undefined {
  if (!ready || Atomics.load(ready.mailbox.control, CLOSED) || (IS_FIREFOX && bulk < WORTH_SLEEPING)) return undefined;
  const { worker, mailbox } = ready;
  const { control } = mailbox;
  const wait = (written: number): void => {
    if (Atomics.load(control, CLOSED)) throw new Error("its connection to webcl-serve has closed");
    if (IN_WORKER) Atomics.wait(control, WRITTEN, written, LOOK_MS);
    else waitInPage(control, written, instance, IS_FIREFOX ? 0 : SPIN_MS + bulk * SPIN_MS_PER_BYTE);
  };
  mailbox.rewind();
  worker.postMessage(call, [call.buffer]);
  return (target) => mailbox.read(target, wait);
}
