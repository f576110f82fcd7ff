/**
 * Turns a caller's values into the plain ones that messages are made of.
 *
 * Only the form of a value is judged here; whether it is in range is for the shim to say. Where
 * WebIDL would wrap a number modulo 2^32 we throw, as the specification allows, so that -1 or NaN
 * never becomes a valid size. `error` is the name of the exception that the specification gives
 * for a bad value of that argument.
 */

import type { WebCLCallback } from "./event";
import { WebCLException } from "./exception";

/** No list of WebCL is anywhere near this long; it stops an endless iterator. */
const MAX_SEQUENCE_LENGTH = 1 << 20;

/** Describes a value for a message, without running any of its code. */
function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}...` : value);
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return isArray(value) ? "an array" : "an object";
}

export function refuse(value: unknown, what: string, wanted: string, error: string): never {
  throw new WebCLException(`${what} must be ${wanted}, but is ${describe(value)}`, error);
}

function isArray(value: object): boolean {
  try {
    return Array.isArray(value);
  } catch {
    return false; // a revoked proxy
  }
}

/** As WebIDL has it, so `[]` is 0. */
function toNumber(value: unknown): number {
  try {
    return Number(value);
  } catch {
    return NaN; // a symbol, or an object that will not be converted
  }
}

function toInteger(value: unknown, min: number, max: number, what: string, error: string): number {
  const integer = Math.trunc(toNumber(value));
  return integer >= min && integer <= max ? integer : refuse(value, what, `a number from ${min} to ${max}`, error);
}

/** A size, offset or pitch. These may pass 2^32, since buffers may. */
export function toSize(value: unknown, what: string, error = "INVALID_VALUE"): number {
  return toInteger(value, 0, Number.MAX_SAFE_INTEGER, what, error);
}

/** A `CLenum`, or a `CLuint` that is no size. */
export function toUint(value: unknown, what: string, error = "INVALID_VALUE"): number {
  return toInteger(value, 0, 0xffff_ffff, what, error);
}

export function toInt(value: unknown, what: string): number {
  return toInteger(value, -0x8000_0000, 0x7fff_ffff, what, "INVALID_VALUE");
}

export function toText(value: unknown, what: string, error = "INVALID_VALUE"): string {
  if (typeof value === "string") return value;
  try {
    return String.prototype.valueOf.call(value);
  } catch {
    return refuse(value, what, "a string", error);
  }
}

export function toView(value: unknown, what: string, error = "INVALID_VALUE"): ArrayBufferView {
  return ArrayBuffer.isView(value) ? value : refuse(value, what, "a typed array or a DataView", error);
}

/** The name of a value's interface, such as `HTMLCanvasElement`, in whichever realm it was made. */
export function tagOf(value: unknown): string {
  try {
    return Object.prototype.toString.call(value).slice("[object ".length, -1);
  } catch {
    return ""; // a revoked proxy
  }
}

export function isSequence(value: unknown): value is Iterable<unknown> {
  return typeof value === "object" && value !== null && typeof (value as Iterable<unknown>)[Symbol.iterator] === "function";
}

/** Copies an array, a typed array or any other iterable, converting each element. */
export function toList<T>(
  value: unknown,
  what: string,
  error: string,
  convert: (element: unknown, what: string, error: string) => T,
): T[] {
  if (!isSequence(value)) refuse(value, what, "an array", error);
  const list: T[] = [];
  for (const element of value) {
    if (list.length === MAX_SEQUENCE_LENGTH) throw new WebCLException(`${what} has too many elements`, error);
    list.push(convert(element, `${what}[${list.length}]`, error));
  }
  return list;
}

export function toSizes(value: unknown, what: string, error = "INVALID_VALUE"): number[] {
  return toList(value, what, error, toSize);
}

/** An origin or a region. */
export function toCoordinates(value: unknown, length: 2, what: string): [number, number];
export function toCoordinates(value: unknown, length: 3, what: string): [number, number, number];
export function toCoordinates(value: unknown, length: 2 | 3, what: string): number[] {
  const list = toSizes(value, what);
  if (list.length === length) return list;
  throw new WebCLException(`${what} must have ${length} elements, but has ${list.length}`, "INVALID_VALUE");
}

/** The conformance suite wants WebIDL's `TypeError` here. */
export function toCallback(value: unknown, what: string): WebCLCallback {
  if (typeof value !== "function") throw new TypeError(`${what} must be a function, but is ${describe(value)}`);
  return value as WebCLCallback;
}

export function toOptionalCallback(value: unknown, what: string): WebCLCallback | null {
  return value == null ? null : toCallback(value, what);
}
