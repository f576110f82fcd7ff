import { keepAlive, schedule } from "./callbacks";
import type { Answer } from "./constants";
import type { WebCLContext } from "./context";
import { toCallback, toInt, toUint } from "./convert";
import type { WebCLException } from "./exception";
import { Handle, release, toHandle, WebCLObject } from "./object";
import type { WebCLCommandQueue } from "./queue";
import { deliverReads } from "./reads";

/**
 * Runs on the event loop, and may not make blocking calls. `setCallback` passes the event.
 * `error` is our addition: why the instance is lost, or what the method's blocking form would have thrown.
 */
export type WebCLCallback = (event?: WebCLEvent, error?: WebCLException) => void;

interface EventInfo {
  EVENT_COMMAND_QUEUE: WebCLCommandQueue | null;
  EVENT_CONTEXT: WebCLContext;
}

/** The progress of one command. */
export class WebCLEvent extends WebCLObject {
  /** Makes an empty event, for one `enqueue` call to fill in. `handle` is for this package alone. */
  constructor(handle?: unknown) {
    super(handle instanceof Handle ? handle : Handle.ofEmptyEvent());
  }

  getInfo<Name extends number>(name: Name): Answer<Name, EventInfo> {
    const event = toHandle(this, "WebCLEvent");
    const answer = event.query(name) as Answer<Name, EventInfo>;
    deliverReads(event.host);
    return answer;
  }

  /** A time in nanoseconds, once the command is complete, if its queue has `QUEUE_PROFILING_ENABLE`. */
  getProfilingInfo(name: number): number {
    const event = toHandle(this, "WebCLEvent");
    const time = event.host.call("profiling_info", event.id, toUint(name, "name"));
    deliverReads(event.host);
    return time;
  }

  /** Calls `notify` once the command has completed or failed. The status must be `COMPLETE`. */
  setCallback(commandExecCallbackType: number, notify: (event: WebCLEvent, error?: WebCLException) => void): void {
    const event = toHandle(this, "WebCLEvent");
    const callback = toCallback(notify, "notify");
    const status = toInt(commandExecCallbackType, "commandExecCallbackType");
    const waiter = { host: event.host, callback, argument: this, owners: [event], events: [event] };
    schedule(waiter, (ticket) => event.host.call("set_callback", event.id, status, ticket));
  }

  /** Callbacks that have not run yet never will. */
  release(): void {
    release(this, "WebCLEvent");
    keepAlive();
  }
}

/** An event that the program completes, to hold commands back until then. */
export class WebCLUserEvent extends WebCLEvent {
  /** These come from `WebCLContext.createUserEvent`. */
  constructor(handle: unknown) {
    if (!(handle instanceof Handle)) throw new TypeError("Illegal constructor: WebCLUserEvent");
    super(handle);
  }

  /** Sets `COMPLETE`, or a negative number to fail the commands that wait for this event. */
  setStatus(executionStatus: number): void {
    const event = toHandle(this, "WebCLEvent");
    event.host.call("set_status", event.id, toInt(executionStatus, "executionStatus"));
    keepAlive();
  }
}
