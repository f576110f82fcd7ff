/**
 * The Rust half of the package (see `native/`), loaded on first use so that the package itself
 * loads anywhere. It knows objects by number, takes only values that `convert.ts` has made, and
 * never runs a caller's code.
 */

import { createRequire } from "node:module";
import { WebCLException } from "./exception";
import type { WebCLFault } from "./fault";
import type { WebCLOptions } from "./options";

/** The number of an object in the addon's table. Numbers are never reused. */
export type Id = number;
/** The number of a callback that is waiting in `callbacks.ts`. */
export type Ticket = number;

export type Info = null | boolean | number | string | number[] | { object: Id } | { objects: Id[] };

export interface Events {
  waitList: Id[];
  event?: Id;
}

/** A part of a memory object, and where it lies in a host array. */
export type Region =
  | { kind: "span"; buffer: Id; offset: number; bytes: number }
  | { kind: "rect"; buffer: Id; device: Rect; host: Rect; size: number[] }
  | { kind: "image"; image: Id; origin: number[]; size: number[]; pitch: number };

export interface Rect {
  origin: number[];
  rowPitch: number;
  slicePitch: number;
}

export interface ImageDescriptor {
  channelOrder: number;
  channelType: number;
  width: number;
  height: number;
  rowPitch: number;
}

export interface ArgInfo {
  name: string;
  typeName: string;
  addressQualifier: string;
  accessQualifier: string;
}

export interface Validation {
  status: number;
  errors?: string;
  warnings?: string;
  info?: string;
  source?: string;
}

export interface Addon {
  info(object: Id, name: number): Info;
  release(object: Id): void;
  /** Returns the objects that went. */
  releaseAll(object: Id): Id[];
  /** Lets go of an object without releasing it, since other objects may still use it. */
  forget(object: Id): void;
  /** Tells the collector that objects have come to hold so many bytes more, or fewer. */
  adjustMemory(bytes: number): void;
  enterCallback(): void;
  leaveCallback(): void;
  /** Whether an event or a queue waits behind a user event that is not set. */
  isHeld(object: Id): boolean;

  createRoot(options: WebCLOptions): Id;
  platforms(root: Id): Id[];
  devices(platform: Id, type: number): Id[];
  supportedExtensions(object: Id): string[];
  enableExtension(object: Id, name: string): boolean;
  createContextOfType(rootOrPlatform: Id, type: number): Id;
  createContextFor(root: Id, devices: Id[]): Id;
  waitForEvents(root: Id, events: Id[], ticket: Ticket | null): void;

  createBuffer(context: Id, flags: number, size: number, data: ArrayBufferView | null): Id;
  createSubBuffer(buffer: Id, flags: number, origin: number, size: number): Id;
  createImage(context: Id, flags: number, descriptor: ImageDescriptor, data: ArrayBufferView | null): Id;
  imageDescriptor(image: Id): ImageDescriptor;
  imageFormats(context: Id, flags: number): ImageDescriptor[];
  createSampler(context: Id, normalized: boolean, addressing: number, filter: number): Id;

  createProgram(context: Id, source: string): Id;
  build(program: Id, devices: Id[] | null, options: string, ticket: Ticket | null): void;
  buildInfo(program: Id, device: Id, name: number): Info;
  validate(program: Id, devices: Id[] | null, options: string, ticket: Ticket | null): void;
  validation(program: Id): Validation;
  createKernel(program: Id, name: string): Id;
  createKernels(program: Id): Id[];
  workGroupInfo(kernel: Id, device: Id | null, name: number): Info;
  argInfo(kernel: Id, index: number): ArgInfo;
  setArgObject(kernel: Id, index: number, object: Id): void;
  setArgValue(kernel: Id, index: number, value: ArrayBufferView): void;

  createEvent(): Id;
  createUserEvent(context: Id): Id;
  profilingInfo(event: Id, name: number): number;
  setCallback(event: Id, status: number, ticket: Ticket): void;
  setStatus(event: Id, status: number): void;

  createQueue(context: Id, device: Id | null, properties: number): Id;
  copyBuffer(queue: Id, from: Id, to: Id, fromOffset: number, toOffset: number, bytes: number, events: Events): void;
  copyBufferRect(queue: Id, from: Id, to: Id, fromRect: Rect, toRect: Rect, size: number[], events: Events): void;
  copyImage(queue: Id, from: Id, to: Id, fromOrigin: number[], toOrigin: number[], size: number[], events: Events): void;
  copyImageToBuffer(queue: Id, from: Id, to: Id, origin: number[], size: number[], offset: number, events: Events): void;
  copyBufferToImage(queue: Id, from: Id, to: Id, offset: number, origin: number[], size: number[], events: Events): void;
  write(queue: Id, region: Region, events: Events, blocking: boolean, data: ArrayBufferView): void;
  read(queue: Id, region: Region, events: Events, into: ArrayBufferView): void;
  /** Starts a read into memory of the shim's; `into` is only measured. */
  startRead(queue: Id, region: Region, events: Events, into: ArrayBufferView): Id;
  /** Oldest first. */
  endedReads(): Id[];
  /** Copies what a read that has ended got, and forgets it. */
  collectRead(read: Id, into: ArrayBufferView): void;
  waitForRead(read: Id): void;
  launch(queue: Id, kernel: Id, range: Range, events: Events): void;
  marker(queue: Id, event: Id): void;
  barrier(queue: Id): void;
  enqueueWait(queue: Id, events: Id[]): void;
  finish(queue: Id, ticket: Ticket | null): void;
  flush(queue: Id): void;
  takeFaults(queue: Id): WebCLFault[];
}

export interface Range {
  dimensions: number;
  offset?: number[];
  global: number[];
  local?: number[];
}

/** Told on the event loop, once for each ticket, whether its callback is due and how the work ended. */
type Listener<Error> = (ticket: Ticket, due: boolean, error?: Error | null) => void;

interface Failure {
  code?: string;
  message: string;
}

type Methods = Record<string, (...args: unknown[]) => unknown>;

interface Library {
  Addon: new (listener: Listener<Failure>) => Methods;
}

let loaded: Addon | undefined;
let listener: Listener<WebCLException> | undefined;

export function listen(newListener: Listener<WebCLException>): void {
  listener = newListener;
}

export function addon(): Addon {
  return (loaded ??= load());
}

function load(): Addon {
  let native: Methods;
  try {
    const library = createRequire(__filename)("../../webcl.node") as Library;
    native = new library.Addon((ticket, due, failure) => listener?.(ticket, due, failure && toException(failure)));
  } catch (error) {
    const [reason] = (error as Error).message.split("\n");
    throw new WebCLException(`cannot load webcl.node, which "npm run build" makes: ${reason}`);
  }

  const methods: Methods = {};
  for (const name of Object.getOwnPropertyNames(Object.getPrototypeOf(native))) {
    const method = native[name];
    methods[name] = (...args) => {
      try {
        return method.apply(native, args);
      } catch (error) {
        throw toException(error as Failure);
      }
    };
  }
  return methods as unknown as Addon;
}

/** The shim's errors carry the specification's name as their code; any other is a failure of ours. */
function toException({ code, message }: Failure): WebCLException {
  return new WebCLException(message, code !== undefined && /^[A-Z_]+$/.test(code) ? code : undefined);
}
