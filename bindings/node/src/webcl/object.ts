/**
 * Ties JavaScript objects to the addon's.
 *
 * There is one JavaScript object for each of the shim's. A query only ever answers with an object
 * that the queried one was made from, so each keeps those, and identity needs no weak references.
 * Those, like native finalizers, would hold memory until the event loop turns; as it is, `release`
 * frees everything at once, even in a loop that never yields.
 */

import { addon, type Id, type Info } from "./addon";
import { refuse, toList, toUint } from "./convert";
import { WebCLException } from "./exception";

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

/** The objects in the addon's table. Each entry is also the token that cancels the object's finalizer. */
const live = new Map<Id, { bytes: number }>();

const finalizer = new FinalizationRegistry<Id>((id) => {
  addon().forget(id);
  retire(id);
});

function retire(id: Id): void {
  const entry = live.get(id);
  if (entry === undefined) return;
  live.delete(id);
  finalizer.unregister(entry);
  if (entry.bytes >= NOTABLE_BYTES) addon().adjustMemory(-entry.bytes);
}

/** @internal The hidden state of a WebCL object. */
export class Handle {
  object?: object;

  constructor(
    readonly kind: Kind,
    readonly id: Id,
    /** The objects that this one was made from. */
    readonly related: Handle[],
    /** The device memory that it holds, so that the collector hurries if a program drops many. */
    bytes = 0,
  ) {
    const entry = { bytes };
    live.set(id, entry);
    finalizer.register(this, id, entry);
    if (bytes >= NOTABLE_BYTES) addon().adjustMemory(bytes);
  }

  get released(): boolean {
    return !live.has(this.id);
  }

  release(): void {
    if (this.released) return;
    addon().release(this.id);
    retire(this.id);
  }

  releaseAll(): void {
    addon().releaseAll(this.id).forEach(retire);
  }

  /** Asks the shim, and puts objects in place of their numbers. */
  query(name: unknown): never {
    const info = addon().info(this.id, toUint(name, "name"));
    return this.#resolve(info) as never;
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

  #resolve(info: Info): unknown {
    if (typeof info !== "object" || info === null || Array.isArray(info)) return info;
    return "object" in info ? this.find(info.object).object : info.objects.map((id) => this.find(id).object);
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

/** @internal */
export function idsOf(handles: Handle[]): Id[] {
  return handles.map((handle) => handle.id);
}

/** @internal Releases `value`; a second release does nothing. */
export function release(value: unknown, kind: Kind): void {
  const handle = tryHandle(value);
  (handle?.kind === kind ? handle : toHandle(value, kind)).release();
}
