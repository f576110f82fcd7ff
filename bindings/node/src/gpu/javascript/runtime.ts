/** What rebuilt functions call, so that stray indices do in JavaScript what they do on a device. */

import { isArray } from "../arrays";
import { CHANNELS } from "../parse";
import type { Untyped } from "../settings";

export interface Axes {
  x: number;
  y: number;
  z: number;
}

/** `this` in a kernel function. */
export interface KernelThis<Constants = Record<string, Untyped>> {
  readonly thread: Readonly<Axes>;
  readonly output: Readonly<Axes>;
  /** The first API's name for `output`. */
  readonly dimensions: Readonly<Axes>;
  readonly constants: Constants;
  /** Sets the pixel of a `graphical` kernel. Channels are from 0 to 1. */
  color(red: number, green?: number, blue?: number, alpha?: number): void;
}

/** Arrays that began empty. No device has those, so they keep JavaScript's own rules. */
const growing = new WeakSet<object>();

/** Zero itself stands for a stray row. */
function hasFixedLength(array: unknown): boolean {
  return array === 0 || array === undefined || (isArray(array) && !growing.has(array));
}

/** `array[index]` as the target of an assignment. */
class Element {
  constructor(
    private readonly array: unknown[] | undefined,
    private readonly index: number,
  ) {}

  get value(): unknown {
    return this.array?.[this.index] ?? (hasFixedLength(this.array) ? 0 : undefined);
  }

  set value(value: unknown) {
    const { array, index } = this;
    const isStray =
      typeof index === "number" && !(Number.isInteger(index) && index >= 0 && index < (array?.length ?? 0));
    if (!isStray || !hasFixedLength(array)) (array as unknown[])[index] = value;
  }
}

/** @internal */
export class Runtime {
  readonly context = {
    thread: { x: 0, y: 0, z: 0 },
    output: { x: 1, y: 1, z: 1 },
    dimensions: { x: 1, y: 1, z: 1 },
    constants: {},
    color: (...channels: unknown[]): void => this.outputs.color(channels),
  };
  /** Those of the call in progress. */
  outputs!: { color(channels: readonly unknown[]): void; put(output: number, value: unknown): void };
  /** The added functions that are in use. */
  readonly functions: unknown[] = [];

  /** What a read that found nothing in `root`, or in a row of it, gives. */
  stray(root: unknown): 0 | undefined {
    return hasFixedLength(root) ? 0 : undefined;
  }

  element(array: unknown[] | undefined, index: number): Element {
    return new Element(array, index);
  }

  /** `holder.r` and its kin, which are elements if `holder` is an array. */
  channel(holder: unknown, name: string): Element {
    const key = holder === 0 || isArray(holder) ? CHANNELS.indexOf(name) : name;
    return new Element(holder as unknown[], key as number);
  }

  growing(array: unknown[]): unknown[] {
    growing.add(array);
    return array;
  }

  /** For `for...of` and destructuring, to which a stray row is empty and a hole is zero. */
  iterable(value: unknown): unknown {
    if (!hasFixedLength(value)) return value;
    return Array.isArray(value) ? withoutHoles(value) : value || [];
  }
}

function* withoutHoles(array: readonly unknown[]): Generator {
  for (const element of array) yield element ?? 0;
}

function refuseAsNumber(this: unknown[], hint: string): string {
  if (hint === "string") return this.join();
  throw new TypeError("a row of an array is used as a number: give it another subscript, or pass a flat array");
}

/** Prototypes that answer any missing index, by the number of dimensions below it. */
const zeroPrototypes: object[] = [];

function zeroPrototype(depth: number): object {
  if (!zeroPrototypes[depth]) {
    const stray: unknown = depth === 0 ? 0 : Object.freeze(Object.setPrototypeOf([], zeroPrototype(depth - 1)));
    zeroPrototypes[depth] = new Proxy(Array.prototype, {
      get(target, key, receiver: unknown[]): unknown {
        if (key === Symbol.toPrimitive && receiver.length !== 1) return refuseAsNumber;
        if (typeof key === "string" && CHANNELS.includes(key)) return receiver[CHANNELS.indexOf(key)];
        return typeof key === "string" && String(Number(key)) === key ? stray : Reflect.get(target, key, receiver);
      },
      set: (target, key, value, receiver) =>
        Reflect.set(target, CHANNELS.includes(key as string) ? CHANNELS.indexOf(key as string) : key, value, receiver),
    });
  }
  return zeroPrototypes[depth];
}

/** @internal A copy in which stray indices read zero, for functions that must run as they are. */
export function zeroPadded(value: unknown): unknown {
  if (!isArray(value)) return value;
  let depth = 0;
  for (let first: unknown = value[0]; isArray(first) && depth < 3; first = first[0]) depth++;
  const copy =
    depth > 0 ? Array.from<unknown, unknown>(value, zeroPadded) : Array.from<unknown, unknown>(value, (x) => x ?? 0);
  return Object.setPrototypeOf(copy, zeroPrototype(depth));
}
