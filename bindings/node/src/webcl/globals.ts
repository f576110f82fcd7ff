import * as classes from "./classes";
import type { WebCL } from "./root";

/** Defines `webcl`, the classes and any `others` as a browser does, so that a program may declare the same names. */
export function defineGlobals(target: object, webcl: WebCL, others: object = {}): void {
  for (const [name, value] of Object.entries({ ...classes, ...others, webcl })) {
    if (Reflect.defineProperty(target, name, { value, writable: true, configurable: true, enumerable: name === "webcl" })) continue;
    // The program has declared it already. Its own value stands, as it would if it had come second.
    if (Reflect.get(target, name) === undefined) Reflect.set(target, name, value);
  }
}
