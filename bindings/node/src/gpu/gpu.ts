import { Input, input } from "./arrays";
import { chooseDevice } from "./device/device";
import { DeviceUnavailable } from "./errors";
import type { KernelThis } from "./javascript/runtime";
import { createKernel, type Kernel, type KernelOutput } from "./kernel";
import type { UserFunction } from "./parse";
import { type Policy, Runner } from "./runner";
import { Session } from "./session";
import {
  type AddedFunction,
  type FunctionSettings,
  type GPUSettings,
  type KernelSettings,
  toAddedFunction,
  toAddedFunctions,
  toFunction,
  toMode,
  toObject,
} from "./settings";

/** Computes one element of the output. */
export type KernelFunction<Constants = Record<string, unknown>> = (
  this: KernelThis<Constants>,
  ...args: never[]
) => unknown;

interface LastKernel {
  readonly source: KernelFunction<never> | string;
  readonly settings: KernelSettings;
  readonly kernel: Kernel;
}

/** Makes kernels from JavaScript functions, as GPU.js's class of the same name does. */
export class GPU {
  static readonly input = input;
  static readonly Input = Input;

  readonly #mode: "auto" | "gpu" | "cpu";
  readonly #functions: Map<string, UserFunction>;
  #session = new Session();
  #last: LastKernel | undefined;

  constructor(settings?: GPUSettings | null) {
    const { mode, functions } = toObject(settings, "the settings");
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

  /** `Result` is for TypeScript callers who know the output's shape, such as `Float32Array[]`. */
  createKernel<Result = KernelOutput, Constants = Record<string, unknown>>(
    source: KernelFunction<Constants> | string,
    settings?: KernelSettings | null,
  ): Kernel<Result> {
    const parsed = toFunction(source, "kernel", "the kernel");
    const given = toObject(settings, "the kernel's settings");
    const runner = new Runner(parsed, this.#policy(given.mode), this.#session, this.#functions);
    const kernel = createKernel(runner, given, this);
    this.#last = { source, settings: given, kernel };
    return kernel as Kernel<Result>;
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

  /** The function last given to `createKernel`. */
  getKernelFunction(): KernelFunction<never> | string | undefined {
    return this.#last?.source;
  }

  /** The settings last given to `createKernel`. */
  getKernelParamObj(): KernelSettings | undefined {
    return this.#last?.settings;
  }

  /** Calls the kernel that was made last. */
  async executeKernel(...args: unknown[]): Promise<KernelOutput> {
    if (!this.#last) throw new Error("there is no kernel to execute: call createKernel first");
    return this.#last.kernel(...args);
  }

  execute(...args: unknown[]): Promise<KernelOutput> {
    return this.executeKernel(...args);
  }

  exec(...args: unknown[]): Promise<KernelOutput> {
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

  getCanvas(): null {
    return null;
  }

  /** Releases, at once, every kernel and texture made so far. New kernels can still be made. */
  async destroy(): Promise<void> {
    this.#session.end();
    this.#session = new Session();
    this.#last = undefined;
  }
}
