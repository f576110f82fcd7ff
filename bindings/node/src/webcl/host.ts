/**
 * Speaks the messages of `messages.ts` to a back end, which holds one instance's objects by number.
 * It is given only values that `convert.ts` has made, and never runs a caller's code.
 */

import { WebCLException } from "./exception";
import type { Failure, Id, Messages } from "./messages";
import type { WebCLOptions } from "./options";

/** Carries messages, as JSON, to wherever an instance lives. */
export interface Backend {
  /** Blocks until it has the reply. The request may read or write `array` meanwhile. */
  call(request: string, array?: ArrayBufferView): string;
  /** Ends the instance. */
  close(): void;
  /** Tells the collector that objects have come to hold so many bytes more, or fewer. */
  adjustMemory?(bytes: number): void;
  /** Shows a program's author what went wrong: a rejected build, a fault in a kernel, or the instance's loss. */
  report?(level: "error" | "warn", text: string): void;
  /** The memory that an instance holds without any buffer. */
  bytes?: number;
}

/**
 * Starts an instance. `hear` is to be given each notice, in order, on the event loop. If notices
 * that are owed can no longer come, `lose` is to be told why.
 */
export type Connect = (options: WebCLOptions, hear: (notice: string) => void, lose: (why: Failure) => void) => Backend;

type Name = keyof Messages;

const CLOSED: Failure = { name: "INVALID_OPERATION", message: "this WebCL instance is lost: it was closed", lost: true };

/** How the message starts for a program that needs an extension, which has another exception's name. */
const REJECTED = "the program was rejected";

/** Whether a callback of any instance is running. */
let inCallback = false;

/** @internal */
export function asCallback(run: () => void): void {
  inCallback = true;
  try {
    run();
  } finally {
    inCallback = false;
  }
}

/** @internal */
export function toException({ name, message }: Failure): WebCLException {
  return new WebCLException(message, name);
}

/** As `JSON.stringify`, which would run the `toJSON` that some old libraries give every array. */
function encode(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.replace(/\p{Surrogate}/gu, "\ufffd"));
  if (typeof value !== "object" || value === null) return String(value ?? null);
  if (Array.isArray(value)) return `[${value.map(encode).join()}]`;
  return `{${Object.entries(value).map(([key, field]) => `"${key}":${encode(field)}`).join()}}`;
}

/** @internal One instance. */
export class Host {
  /** Its unreleased objects, with the memory that each holds. */
  readonly live = new Map<Id, { bytes: number }>();
  /** Why the instance is lost, once that is known. */
  loss?: Failure;
  #inCallback = false;

  constructor(readonly backend: Backend) {}

  call<N extends Name>(name: N, ...args: Parameters<Messages[N]>): ReturnType<Messages[N]> {
    return this.callWith(undefined, name, ...args);
  }

  callWith<N extends Name>(array: ArrayBufferView | undefined, name: N, ...args: Parameters<Messages[N]>): ReturnType<Messages[N]> {
    if (this.loss) throw toException(this.loss);
    if (this.#inCallback !== inCallback) this.call("set_in_callback", (this.#inCallback = inCallback));
    const reply: { Ok: ReturnType<Messages[N]> } | { Err: Failure } = JSON.parse(this.backend.call(`{"${name}":${encode(args)}}`, array));
    if ("Ok" in reply) return reply.Ok;
    this.noteFailure(reply.Err);
    throw toException(reply.Err);
  }

  /** To be given every failure that comes from the back end. */
  noteFailure(failure: Failure): void {
    const isRejection = failure.name === "BUILD_PROGRAM_FAILURE" || failure.message.startsWith(REJECTED);
    if (isRejection || (failure.lost && !this.loss)) this.backend.report?.("error", `${failure.name}: ${failure.message}`);
    if (failure.lost) this.close(failure);
  }

  /** For what a lost instance has no need of, such as releasing: gives `undefined` there. */
  unlessLost<T>(action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      if (this.loss) return undefined;
      throw error;
    }
  }

  /** For calls from timers, notices and finalizers, which cannot fail and have nobody to throw to. */
  inBackground<T>(action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      if (!(error instanceof WebCLException)) throw error;
      const message = `this WebCL instance is lost: ${error.message}`;
      this.close({ name: "WEBCL_IMPLEMENTATION_FAILURE", message, lost: true });
      return undefined;
    }
  }

  /** Ends the instance. The first reason stands. */
  close(reason: Failure = CLOSED): void {
    this.loss ??= reason;
    this.backend.close();
  }
}
