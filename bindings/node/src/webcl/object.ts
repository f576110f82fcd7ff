/**
 * Ties JavaScript objects to their host's.
 *
 * There is one JavaScript object for each of the shim's. A query only ever answers with an object
 * that the queried one was made from, so each keeps those, and identity needs no weak references.
 * Those, like native finalizers, would hold memory until the event loop turns; as it is, `release`
 * frees everything at once, even in a loop that never yields.
 */

import { constants } from "./constants";
import { refuse, toList, toUint } from "./convert";
import { WebCLException } from "./exception";
import type { Host } from "./host";
import type { Id, Info } from "./messages";

/** The kinds of object, each with the exception for an invalid one. */
const INVALID = {
  WebCL: "INVALID_VALUE",
  WebCLPlatform: "INVALID_PLATFORM",
  WebCLDevice: "INVALID_DEVICE",
  WebCLContext: "INVALID_CONTEXT",
  WebCLCommandQueue: "INVALID_COMMAND_QUEUE",
  WebCLBuffer: "INVALID_MEM_OBJECT",
  WebCLImage: "INVALID_MEM_OBJECT",
  WebCLSampler: "INVALID_SAMPLER",
  WebCLProgram: "INVALID_PROGRAM",
  WebCLKernel: "INVALID_KERNEL",
  WebCLEvent: "INVALID_EVENT",
} as const;

export type Kind = keyof typeof INVALID;

/** Below this, the memory behind an object is not worth telling the collector of. */
const NOTABLE_BYTES = 1 << 14;

/** The number of every instance's `webcl`. */
export const ROOT: Id = 0;

const finalizer = new FinalizationRegistry<{ host: Host; id: Id }>(({ host, id }) => {
  // Every object keeps its root, so with that gone nothing can use the instance.
  if (id === ROOT) host.close();
  else forget(host, id);
  retire(host, id);
});

let lastEmptyEvent: Id = 0;

function forget(host: Host, id: Id): void {
  host.inBackground(() => host.call("forget", id));
}

function retire(host: Host, id: Id): void {
  const entry = host.live.get(id);
  if (entry === undefined) return;
  host.live.delete(id);
  finalizer.unregister(entry);
  if (entry.bytes >= NOTABLE_BYTES) host.backend.adjustMemory?.(-entry.bytes);
}

/** @internal The hidden state of a WebCL object. */
export class Handle {
  object?: object;
  /** An empty event has none until it is first used. */
  #host?: Host;
  #releasedUnused = false;

  constructor(
    readonly kind: Kind,
    readonly id: Id,
    /** The objects that this one was made from. */
    readonly related: Handle[] = [],
  ) {}

  static ofEmptyEvent(): Handle {
    return new Handle("WebCLEvent", --lastEmptyEvent);
  }

  /** `bytes` is the memory that it holds, so that the collector hurries if a program drops many. */
  join(host: Host, bytes = 0): this {
    // The entry is also the token that cancels the finalizer.
    const entry = { bytes };
    this.#host = host;
    host.live.set(this.id, entry);
    finalizer.register(this, { host, id: this.id }, entry);
    if (bytes >= NOTABLE_BYTES) host.backend.adjustMemory?.(bytes);
    return this;
  }

  /** The handle of an object that was made from this one. */
  child(kind: Kind, id: Id, bytes?: number): Handle {
    return new Handle(kind, id, [this]).join(this.host, bytes);
  }

  get host(): Host {
    if (this.#host) return this.#host;
    throw new WebCLException("the event has not been populated by a command", "INVALID_EVENT");
  }

  get released(): boolean {
    return this.#host ? !this.#host.live.has(this.id) : this.#releasedUnused;
  }

  release(): void {
    const host = this.#host;
    if (host === undefined) this.#releasedUnused = true;
    else if (!this.released) {
      host.unlessLost(() => host.call("release", this.id));
      retire(host, this.id);
    }
  }

  releaseAll(): void {
    const { host } = this;
    for (const id of host.unlessLost(() => host.call("release_all", this.id)) ?? []) retire(host, id);
  }

  /** The number of `other`, for a request to this one's host. Another instance's numbers mean nothing there. */
  own(other: Handle, what: string, error = other.kind === "WebCLDevice" ? "INVALID_DEVICE" : "INVALID_CONTEXT"): Id {
    if (other.#host === this.host) return other.id;
    if (!other.#isEmptyEvent()) throw new WebCLException(`${what} belongs to another WebCL instance`, error);
    if (other.#host) {
      forget(other.#host, other.id);
      retire(other.#host, other.id);
      other.related.length = 0;
    }
    return other.join(this.host).id;
  }

  /** The same for an argument, which must be a `kind`. */
  idOf(value: unknown, kind: Kind, what: string): Id {
    return this.own(toHandle(value, kind, what), what);
  }

  ownAll(others: Handle[], what: string): Id[] {
    return others.map((other, index) => this.own(other, `${what}[${index}]`));
  }

  #isEmptyEvent(): boolean {
    if (this.id >= ROOT) return false;
    if (this.related.length === 0) return true;
    // It was given to a command, but that may have been refused.
    try {
      this.query(constants.EVENT_COMMAND_TYPE);
      return false;
    } catch {
      return !this.host.loss;
    }
  }

  query(name: unknown): never {
    return this.resolve(this.host.call("info", this.id, toUint(name, "name")));
  }

  /** The object with this number among those that this one was made from, however distantly. */
  find(id: Id): Handle {
    const seen = new Set<Handle>([this]);
    for (const handle of seen) {
      if (handle.id === id) return handle;
      for (const relative of handle.related) seen.add(relative);
    }
    throw new WebCLException(`a ${this.kind} refers to an unknown object`);
  }

  /** The value of a query's answer, with objects in place of their numbers. */
  resolve(info: Info): never {
    if (info === "nothing") return null as never;
    if ("object" in info) return this.find(info.object).object as never;
    if ("objects" in info) return info.objects.map((id) => this.find(id).object) as never;
    return Object.values(info)[0] as never;
  }
}

let peek: (value: object) => Handle | undefined;

/** The base of the WebCL classes. Its state is private, so a program may add any property it likes. */
export abstract class WebCLObject {
  readonly #handle: Handle;

  /** Objects come from WebCL's methods; only `WebCLEvent` can be constructed. */
  constructor(handle: unknown) {
    if (!(handle instanceof Handle)) throw new TypeError(`Illegal constructor: ${new.target.name}`);
    this.#handle = handle;
    handle.object = this;
  }

  get [Symbol.toStringTag](): string {
    return this.constructor.name;
  }

  static {
    peek = (value) => (#handle in value ? value.#handle : undefined);
  }
}

/** @internal The handle of any WebCL object, released or not. */
export function tryHandle(value: unknown): Handle | undefined {
  return typeof value === "object" && value !== null ? peek(value) : undefined;
}

/** @internal The handle of `value`, which must be a `kind` that has not been released. */
export function toHandle(value: unknown, kind: Kind, what = `this ${kind}`, error: string = INVALID[kind]): Handle {
  const handle = tryHandle(value);
  if (handle === undefined) refuse(value, what, `a ${kind}`, error);
  if (handle.kind !== kind) throw new WebCLException(`${what} must be a ${kind}, but is a ${handle.kind}`, error);
  if (handle.released) throw new WebCLException(`${what} has been released`, error);
  return handle;
}

/** @internal */
export function toHandles(value: unknown, kind: Kind, what: string, error: string = INVALID[kind]): Handle[] {
  return toList(value, what, error, (element, where) => toHandle(element, kind, where, error));
}

/** @internal Releases `value`; a second release does nothing. */
export function release(value: unknown, kind: Kind): void {
  const handle = tryHandle(value);
  (handle?.kind === kind ? handle : toHandle(value, kind)).release();
}
