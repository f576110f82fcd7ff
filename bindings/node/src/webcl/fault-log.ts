/** Shows faults to a program's author, where the back end has a way to, and keeps them for `takeFaults`. */

import { schedule } from "./callbacks";
import type { Fault } from "./messages";
import type { Handle } from "./object";
import { startTimer } from "./timer";

/** How long launches gather before their queue is asked, so that an animation pays next to nothing. */
const GATHER_MS = 100;
/** As many as the shim keeps. */
const KEPT = 64;

interface Log {
  kept: Fault[];
  /** An access that strays in every frame is shown once. */
  shown: Set<string>;
}

const logs = new WeakMap<Handle, Log>();
/** The queues that may have faults to show, each with whether it has launched since it was last waited for. */
const watched = new Map<Handle, boolean>();

function collect(queue: Handle): Log {
  const log = logs.get(queue) ?? { kept: [], shown: new Set() };
  logs.set(queue, log);
  for (const fault of queue.host.call("take_faults", queue.id)) {
    if (log.kept.length < KEPT) log.kept.push(fault);
    const place = `${fault.line}:${fault.column} ${fault.message.replace(/-?\d+/g, "")}`;
    if (!log.shown.has(place)) queue.host.backend.report?.("warn", fault.message);
    log.shown.add(place);
  }
  return log;
}

/** @internal */
export function takeFaults(queue: Handle): Fault[] {
  return queue.host.backend.report ? collect(queue).kept.splice(0) : queue.host.call("take_faults", queue.id);
}

/** @internal To be called after each launch. */
export function watchFaults(queue: Handle): void {
  if (!queue.host.backend.report) return;
  if (!watched.has(queue)) startTimer(() => awaitLaunches(queue), GATHER_MS);
  watched.set(queue, true);
}

function awaitLaunches(queue: Handle): void {
  const { host } = queue;
  if (queue.released || host.loss) return void watched.delete(queue);
  const callback = (): void => {
    const hasLaunched = watched.get(queue);
    reportEndedFaults(queue);
    watched.delete(queue);
    if (hasLaunched) watchFaults(queue);
  };
  watched.set(queue, false);
  host.unlessLost(() => schedule({ host, callback, owners: [queue], events: [] }, (ticket) => host.call("finish", queue.id, ticket)));
}

/** @internal To be called before a queue is released, since its reports go with it. With none named, it is for all. */
export function reportEndedFaults(only?: Handle): void {
  for (const queue of only ? [only] : watched.keys()) {
    if (!watched.has(queue)) continue;
    if (queue.released || queue.host.loss) watched.delete(queue);
    else queue.host.unlessLost(() => collect(queue));
  }
}
