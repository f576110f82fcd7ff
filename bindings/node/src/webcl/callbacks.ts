/**
 * Runs callbacks on the event loop.
 *
 * The shim is given a ticket for each, and hands it back exactly once, from whatever thread: when
 * the callback is due, or when it never will be. Until then the process is kept alive.
 */

import { clearInterval, setInterval } from "node:timers";
import { addon, listen, type Ticket } from "./addon";
import type { Handle } from "./object";
import { deliverReads } from "./reads";

interface Waiting {
  callback: () => void;
  /** If one of these is released first, the callback is not run. */
  owners: Handle[];
}

const waiting = new Map<Ticket, Waiting>();
let lastTicket = 0;
let keepAlive: NodeJS.Timeout | undefined;

/** @internal Has `start` pass a ticket for `callback` to the addon. */
export function schedule(callback: () => void, owners: Handle[], start: (ticket: Ticket) => void): void {
  const ticket = ++lastTicket;
  start(ticket);
  waiting.set(ticket, { callback, owners });
  keepAlive ??= setInterval(() => undefined, 2 ** 30);
}

listen((ticket, due) => {
  const entry = waiting.get(ticket);
  if (entry === undefined) return; // `start` threw
  waiting.delete(ticket);
  if (waiting.size === 0) {
    clearInterval(keepAlive);
    keepAlive = undefined;
  }

  const { callback, owners } = entry;
  if (!due || owners.some((owner) => owner.released)) return;
  deliverReads();
  addon().enterCallback();
  try {
    callback();
  } finally {
    addon().leaveCallback();
  }
});
