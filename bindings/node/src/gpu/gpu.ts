import { alias } from "./alias";
import { Input, input } from "./arrays";
import { Delivery } from "./delivery";
import { chooseDevice } from "./device/device";
import { describe, DeviceUnavailable } from "./errors";
import type { KernelThis } from "./javascript/runtime";
import { combine, createKernel, type Kernel } from "./kernel";
import type { UserFunction } from "./parse";
import { type Canvas, isPage, newCanvas } from "./pictures";
import { type Policy, Runner } from "./runner";
import { Session } from "./session";
import {
  type AddedFunction,
  type FunctionSettings,
  type GPUSettings,
  type KernelSettings,
  refuseNativeFunction,
  refuseUnsupported,
  toAddedFunction,
  toAddedFunctions,
  toFunction,
  toMode,
  toObject,
  type Untyped,
} from "./settings";
import { Texture } from "./texture";
import { utils } from "./utils";

/** Computes one element of the output. */
export type KernelFunction<Constants = Record<string, Untyped>> = (
  this: KernelThis<Constants>,
  ...args: Untyped[]
) => unknown;

/** The functions whose values a kernel map gives, each under its key or its position. */
export type MappedFunctions = Readonly<Record<string, AddedFunction>> | readonly AddedFunction[];

interface LastKernel {
  readonly source: KernelFunction<never> | string;
  readonly settings: KernelSettings;
  readonly kernel: Kernel;
}

/** Makes kernels from JavaScript functions, as GPU.js's class of the same name does. */
export class GPU {
  static readonly input = input;
  static readonly Input = Input;
  static readonly Texture = Texture;
  static readonly alias = alias;
  static readonly utils = utils;
  /** In a page, GPU.js's class is also `GPU.GPU`. */
  static readonly GPU: typeof GPU = GPU;

  static readonly isKernelMapSupported: boolean = true;
  static readonly isSinglePrecisionSupported: boolean = true;
  static readonly isWebGLSupported: boolean = false;
  static readonly isWebGL2Supported: boolean = false;
  static readonly isHeadlessGLSupported: boolean = false;

  readonly #mode: "auto" | "gpu" | "cpu";
  readonly #functions: Map<string, UserFunction>;
  #session = new Session();
  #last: LastKernel | undefined;
  #canvas: Canvas | null;

  constructor(settings?: GPUSettings | null) {
    const given = toObject(settings, "the settings");
    refuseUnsupported(given);
    const { mode, functions, canvas, context } = given;
    this.#canvas = canvas ?? (context?.canvas as Canvas | undefined) ?? null;
    this.#mode = toMode(mode);
    this.#functions = toAddedFunctions(functions);
  }

  /** Whether there is an OpenCL device to run kernels on. */
  static supportWebCL(): boolean {
    return !(chooseDevice() instanceof DeviceUnavailable);
  }

  static supportWebgl(): false {
    return false;
  }

  /** The same as `supportWebCL()`. */
  static get isGPUSupported(): boolean {
    return GPU.supportWebCL();
  }

  static get isCanvasSupported(): boolean {
    return isPage() && "document" in globalThis;
  }

  static get isOffscreenCanvasSupported(): boolean {
    return isPage();
  }

  static get isGPUHTMLImageArraySupported(): boolean {
    return GPU.isCanvasSupported;
  }

  /** Where kernels run that can. */
  get mode(): "gpu" | "cpu" {
    return this.#mode !== "cpu" && GPU.supportWebCL() ? "gpu" : "cpu";
  }

  /** What graphical kernels draw on: in a page a canvas, and elsewhere null, unless one was given. */
  get canvas(): Untyped {
    return (this.#canvas ??= newCanvas());
  }

  /** `Result` is for TypeScript callers who know the output's shape, such as `Float32Array[]`. */
  createKernel<Result = Untyped, Constants = Record<string, Untyped>>(
    source: KernelFunction<Constants> | string,
    settings?: KernelSettings | null,
  ): Kernel<Result> {
    return this.#create(source, settings, new Map());
  }

  /**
   * A kernel that gives an object: its own values under `result`, and under each key of `functions` the last
   * value that that function returned in each thread.
   */
  createKernelMap<Result = Untyped, Constants = Record<string, Untyped>>(
    functions: MappedFunctions,
    source: KernelFunction<Constants> | string,
    settings?: KernelSettings | null,
  ): Kernel<Result> {
    if (typeof functions !== "object" || functions === null) {
      throw new TypeError(`a kernel map needs an object or an array of functions, not ${describe(functions)}`);
    }
    const mapped = new Map<string, UserFunction>();
    for (const [key, each] of Object.entries(functions)) {
      if (key === "result") throw new RangeError("the key `result` of a kernel map is the kernel's own");
      const [name, parsed] = toAddedFunction(each, undefined, Array.isArray(functions) ? "" : key);
      if (mapped.has(name))
        throw new RangeError(`two functions of the kernel map are called \`${name}\`: rename one with alias`);
      mapped.set(name, parsed);
    }
    return this.#create(source, settings, mapped, Object.keys(functions));
  }

  #create(
    source: KernelFunction<never> | string,
    settings: KernelSettings | null | undefined,
    mapped: ReadonlyMap<string, UserFunction>,
    keys?: readonly string[],
  ): Kernel {
    const parsed = toFunction(source, "kernel", "the kernel");
    const given = toObject(settings, "the kernel's settings");
    const runner = new Runner(parsed, this.#policy(given.mode), this.#session, this.#functions, mapped);
    const kernel = createKernel(runner, new Delivery(runner, () => this.canvas, keys), given, this);
    this.#last = { source, settings: given, kernel };
    return kernel;
  }

  /** Takes kernels, and last a function that calls them. While it runs, they pass their results on as textures. */
  combineKernels<Args extends unknown[]>(
    ...parts: [...Kernel[], (...args: Args) => unknown]
  ): (...args: Args) => Untyped {
    return combine(parts.slice(0, -1) as Kernel[], parts.at(-1));
  }

  #policy(kernelMode: unknown): Policy {
    const mode = kernelMode == null ? this.#mode : toMode(kernelMode);
    if (mode === "cpu") return "javascript";
    return mode === "gpu" && this.#mode === "gpu" ? "device" : "automatic";
  }

  /**
   * Lets this instance's kernels call a function. The first API's parameter and return types are
   * accepted; types are inferred at each call.
   */
  addFunction(
    source: AddedFunction,
    settings?: FunctionSettings | readonly string[] | null,
    returnType?: string | null,
  ): this;
  addFunction(source: AddedFunction, settings?: unknown): this {
    this.#functions.set(...toAddedFunction(source, settings));
    return this;
  }

  /** Replaces the added functions. */
  setFunctions(functions: readonly AddedFunction[]): this {
    const given = toAddedFunctions(functions);
    this.#functions.clear();
    for (const entry of given) this.#functions.set(...entry);
    return this;
  }

  /** This and the next two throw if they are given any GLSL. */
  addNativeFunction(name: string, source: string, settings?: FunctionSettings): this;
  addNativeFunction(name: string): this {
    return refuseNativeFunction(name);
  }

  setNativeFunctions(nativeFunctions: readonly object[]): this {
    refuseUnsupported({ nativeFunctions });
    return this;
  }

  injectNative(injectedNative: string | null): this {
    refuseUnsupported({ injectedNative });
    return this;
  }

  /** The function last given to `createKernel`. */
  getKernelFunction(): KernelFunction<never> | string | undefined {
    return this.#last?.source;
  }

  /** The settings last given to `createKernel`. */
  getKernelParamObj(): KernelSettings | undefined {
    return this.#last?.settings;
  }

  /** Calls the kernel that was made last. */
  async executeKernel(...args: unknown[]): Promise<Untyped> {
    if (!this.#last) throw new Error("there is no kernel to execute: call createKernel first");
    return this.#last.kernel(...args);
  }

  execute(...args: unknown[]): Promise<Untyped> {
    return this.executeKernel(...args);
  }

  exec(...args: unknown[]): Promise<Untyped> {
    return this.executeKernel(...args);
  }

  supportWebCL(): boolean {
    return GPU.supportWebCL();
  }

  supportWebgl(): false {
    return false;
  }

  getWebgl(): null {
    return null;
  }

  getCanvas(): Untyped {
    return this.canvas;
  }

  /** Releases, at once, every kernel and texture made so far. New kernels can still be made. */
  async destroy(): Promise<void> {
    this.#session.end();
    this.#session = new Session();
    this.#last = undefined;
  }
}
