/**
 * Runs callbacks on the event loop.
 *
 * The shim is given a ticket for each, and hands it back exactly once, from whatever thread: when
 * the callback is due, or when it never will be. Until then the process is kept alive, unless the
 * callback waits for a user event. Only JavaScript can set one, so with nothing else left to run,
 * the process ends as it would with a promise that nothing settles.
 */

import { setTimeout } from "node:timers";
import { addon, listen, type Ticket } from "./addon";
import type { WebCLCallback, WebCLEvent } from "./event";
import type { Handle } from "./object";
import { deliverReads } from "./reads";

interface Waiter {
  callback: WebCLCallback;
  argument?: WebCLEvent;
  /** If all of these are released first, the callback is not run. */
  owners: Handle[];
  /** Those of the events that it waits for which may be behind a user event. */
  events: Handle[];
}

const REVIEW_MS = 50;

const waiting = new Map<Ticket, Waiter>();
let lastTicket = 0;
let timer: NodeJS.Timeout | undefined;

/** @internal Has `start` pass a ticket for the callback to the addon. */
export function schedule(waiter: Waiter, start: (ticket: Ticket) => void): void {
  const ticket = ++lastTicket;
  start(ticket);
  waiting.set(ticket, waiter);
  keepAlive();
}

/** @internal To be called whenever a user event may have been set or failed. */
export function keepAlive(): void {
  if (waiting.size > 0) (timer ??= setTimeout(review, REVIEW_MS)).ref();
}

function review(): void {
  timer = undefined;
  for (const waiter of waiting.values()) {
    if (!isCancelled(waiter) && !waiter.events.some(({ id }) => addon().isHeld(id))) return keepAlive();
  }
}

function isCancelled({ owners }: Waiter): boolean {
  return owners.every((owner) => owner.released);
}

listen((ticket, due, error) => {
  const waiter = waiting.get(ticket);
  if (waiter === undefined) return; // `start` threw
  waiting.delete(ticket);
  if (waiting.size === 0) timer?.unref();
  if (!due || isCancelled(waiter)) return;

  const { callback, argument } = waiter;
  deliverReads();
  addon().enterCallback();
  try {
    callback(argument, error ?? undefined);
  } finally {
    addon().leaveCallback();
  }
});
