/** What users can set, and the checks on it. */

import type { Size } from "./arrays";
import { describe } from "./errors";
import { type UserFunction, userFunction } from "./parse";
import type { Canvas } from "./pictures";

/** A value whose shape follows from a kernel's text and settings, which types cannot tell. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Untyped = any;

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

export type AddedFunction =
  FunctionSource | (FunctionSettings & { source: FunctionSource; settings?: FunctionSettings });

export interface GPUSettings {
  /** With `"gpu"`, a kernel that cannot be translated throws instead of falling back. */
  mode?: Mode | null;
  functions?: readonly AddedFunction[];
  /** What `graphical` kernels draw on. In a page there is one by default. */
  canvas?: Canvas | null;
  /** GPU.js's WebGL context. Only its canvas is used. */
  context?: { readonly canvas?: unknown } | null;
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
  /** Make a picture with `this.color`, instead of returning numbers. */
  graphical?: boolean;
  /** Overrides the `GPU`'s. */
  canvas?: Canvas | null;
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
  /** Get ready to run, and do not. */
  readonly isDry: boolean;
}

/** Settings that would change what a kernel means, and so must not be ignored. */
const UNSUPPORTED = ["wraparound", "nativeFunctions", "injectedNative", "subKernels", "asyncMode"];

/** @internal */
export function refuseUnsupported(settings: object): void {
  for (const name of UNSUPPORTED) {
    const value: unknown = Reflect.get(settings, name);
    if (!value || (typeof value === "object" && Object.keys(value).length === 0)) continue;
    const advice = /native/i.test(name)
      ? ": GLSL cannot run here, so give the function in JavaScript to addFunction"
      : "";
    throw new Error(`the setting \`${name}\` is not supported${advice}`);
  }
}

/** @internal */
export function refuseNativeFunction(name: string): never {
  throw new Error(
    `the native function ${describe(name)} is GLSL, which cannot run here: give it in JavaScript to addFunction`,
  );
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
export function toAddedFunction(added: AddedFunction, settings?: unknown, otherwise = ""): [string, UserFunction] {
  if (typeof added === "object" && added !== null)
    return toAddedFunction(added.source, { ...added.settings, ...added }, otherwise);
  const given = (settings as FunctionSettings | null | undefined)?.name;
  const own = typeof added === "string" ? /^\s*function\s+([^\s(]+)/.exec(added)?.[1] : added?.name;
  const name = given ?? (own || otherwise);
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
