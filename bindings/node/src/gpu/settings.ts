/** What users can set, and the checks on it. */

import type { Size } from "./arrays";
import { describe } from "./errors";
import { type UserFunction, userFunction } from "./parse";

/** `"dev"` is `"cpu"`, and the names of GPU.js's own back ends are `"gpu"`. */
export type Mode = "auto" | "gpu" | "cpu" | "dev" | "webgl" | "webgl2" | "headlessgl";

/** `"unsigned"` is `"single"`. */
export type KernelPrecision = "single" | "double" | "unsigned";

/** A function, or its text. */
export type FunctionSource = ((...args: never[]) => unknown) | string;

/** Types are inferred at each call, so any that are given here are not used. */
export interface FunctionSettings {
  /** What kernels call the function, if that is not its own name. */
  name?: string;
  argumentTypes?: unknown;
  returnType?: string;
}

export type AddedFunction = FunctionSource | (FunctionSettings & { source: FunctionSource });

export interface GPUSettings {
  /** With `"gpu"`, a kernel that cannot be translated throws instead of falling back. */
  mode?: Mode | null;
  functions?: readonly AddedFunction[];
}

export interface KernelSettings {
  /** `[1024]` by default. */
  output?: Size;
  /** The first API's name for `output`. */
  dimensions?: Size;
  /** Overrides the `GPU`'s. Here, as in the first API, `"gpu"` falls back. */
  mode?: Mode | null;
  constants?: object | null;
  functions?: readonly AddedFunction[];
  /** Return a `Texture` instead of an array. */
  pipeline?: boolean;
  /** The first API's name for `pipeline`. */
  outputToTexture?: boolean;
  precision?: KernelPrecision;
  /** Print each new OpenCL program, and the reason for a fallback. */
  debug?: boolean;
  /** GPU.js's settings for WebGL, such as `loopMaxIterations`, are accepted and have no effect. */
  [other: string]: unknown;
}

/** @internal One call of a kernel, with its settings as they then are. */
export interface Call {
  readonly args: readonly unknown[];
  readonly constants: ReadonlyMap<string, unknown>;
  readonly output: readonly number[];
  readonly precision: "single" | "double";
}

const MODES = new Map<string, "auto" | "gpu" | "cpu">([
  ["auto", "auto"],
  ["gpu", "gpu"],
  ["webgl", "gpu"],
  ["webgl2", "gpu"],
  ["headlessgl", "gpu"],
  ["cpu", "cpu"],
  ["dev", "cpu"],
]);

/** @internal */
export function toMode(mode: unknown): "auto" | "gpu" | "cpu" {
  const known = mode == null ? "auto" : typeof mode === "string" ? MODES.get(mode.toLowerCase()) : undefined;
  if (!known) throw new RangeError(`mode must be "auto", "gpu" or "cpu", not ${describe(mode)}`);
  return known;
}

/** @internal */
export function toPrecision(precision: unknown): Call["precision"] {
  if (precision === "double") return precision;
  if (precision == null || precision === "single" || precision === "unsigned") return "single";
  throw new RangeError(`precision must be "single" or "double", not ${describe(precision)}`);
}

/** @internal */
export function toObject<T extends object>(value: T | null | undefined, what: string): Partial<T> {
  if (value == null) return {};
  if (typeof value === "object" && !Array.isArray(value)) return value;
  throw new TypeError(`${what} must be an object, not ${describe(value)}`);
}

/** @internal */
export function toFunction(source: unknown, name: string, what: string): UserFunction {
  if (typeof source === "function" || typeof source === "string") return userFunction(name, source as FunctionSource);
  throw new TypeError(`${what} must be a function, not ${describe(source)}`);
}

/** @internal `settings` may also be the first API's list of parameter types. */
export function toAddedFunction(added: AddedFunction, settings?: unknown): [string, UserFunction] {
  if (typeof added === "object" && added !== null) return toAddedFunction(added.source, added);
  const given = (settings as FunctionSettings | null | undefined)?.name;
  const own = typeof added === "string" ? /^\s*function\s+([^\s(]+)/.exec(added)?.[1] : added?.name;
  const name = given ?? own ?? "";
  const source = toFunction(added, name, "an added function");
  if (typeof name !== "string" || name === "") {
    throw new TypeError('an added function needs a name: its own, or one in addFunction(fn, { name: "..." })');
  }
  return [name, source];
}

/** @internal */
export function toAddedFunctions(functions: readonly AddedFunction[] | null | undefined): Map<string, UserFunction> {
  if (functions != null && !Array.isArray(functions)) {
    throw new TypeError(`functions must be an array, not ${describe(functions)}`);
  }
  return new Map((functions ?? []).map((each: AddedFunction) => toAddedFunction(each)));
}
