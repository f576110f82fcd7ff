/**
 * Runs callbacks on the event loop.
 *
 * The host is given a ticket for each, and hands it back in exactly one notice: when
 * the callback is due, or when it never will be. Until then the process is kept alive, unless the
 * callback waits for a user event. Only JavaScript can set one, so with nothing else left to run,
 * the process ends as it would with a promise that nothing settles.
 */

import type { WebCLCallback, WebCLEvent } from "./event";
import { asCallback, type Host, toException } from "./host";
import type { Notice, Ticket } from "./messages";
import type { Handle } from "./object";
import { deliverReads } from "./reads";
import { startTimer, type Timer } from "./timer";

interface Waiter {
  host: Host;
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
let timer: Timer | undefined;

/** @internal Has `start` pass a ticket for the callback to the host. */
export function schedule(waiter: Waiter, start: (ticket: Ticket) => void): void {
  const ticket = ++lastTicket;
  start(ticket);
  waiting.set(ticket, waiter);
  keepAlive();
}

/** @internal To be called whenever a user event may have been set or failed. */
export function keepAlive(): void {
  if (waiting.size > 0) (timer ??= startTimer(review, REVIEW_MS)).ref?.();
}

function review(): void {
  timer = undefined;
  for (const waiter of waiting.values()) {
    const { host, events } = waiter;
    const isHeld = () => events.some(({ id }) => host.call("is_held", id));
    if (!isCancelled(waiter) && !host.inBackground(isHeld)) return keepAlive();
  }
}

function isCancelled({ owners }: Waiter): boolean {
  return owners.every((owner) => owner.released);
}

/** @internal Takes a notice from any back end. */
export function hear(text: string): void {
  const { ticket, due, failure }: Notice = JSON.parse(text);
  const waiter = waiting.get(ticket);
  if (waiter === undefined) return; // `start` threw
  waiting.delete(ticket);
  if (waiting.size === 0) timer?.unref?.();
  const { host, callback, argument } = waiter;
  if (failure) host.noteFailure(failure);
  if (!(due || host.loss) || isCancelled(waiter)) return;

  host.inBackground(() => deliverReads(host));
  // Work that ended well is of no use if its results were lost afterwards.
  const error = host.loss ?? failure;
  asCallback(() => callback(argument, error && toException(error)));
}

/** @internal Tells the callbacks of an instance that has been closed, from which no notice may come. */
export function abandon(host: Host): void {
  for (const [ticket, waiter] of waiting) {
    if (waiter.host === host) startTimer(() => hear(`{"ticket":${ticket},"due":true}`), 0).ref?.();
  }
}
