/** The function that `createKernel` returns, with the methods of both of GPU.js's APIs. */

import { type FloatArray, type Nested, type Size, toLengths } from "./arrays";
import type { Delivery } from "./delivery";
import type { GPU } from "./gpu";
import type { Canvas } from "./pictures";
import type { Runner } from "./runner";
import {
  type AddedFunction,
  type FunctionSettings,
  type KernelPrecision,
  type KernelSettings,
  refuseNativeFunction,
  refuseUnsupported,
  toAddedFunction,
  toAddedFunctions,
  toObject,
  toPrecision,
  type Untyped,
} from "./settings";
import { Texture } from "./texture";

export type KernelOutput = Nested<FloatArray> | Texture;

/** Setters for what only WebGL needed. */
const WITHOUT_EFFECT = [
  "floatOutput", "floatTextures", "hardcodeConstants", "loopMaxIterations", "setArgumentTypes", "setConstantTypes",
  "setContext", "setDynamicArguments", "setDynamicOutput", "setFixIntegerDivisionAccuracy", "setHardcodeConstants",
  "setImmutable", "setLoopMaxIterations", "setOptimizeFloatMemory", "setReturnType", "setStrictIntegers", "setTactic",
  "setUseLegacyEncoder", "setWarnVarUsage",
] as const;

type IgnoredSetters<Result> = Record<(typeof WITHOUT_EFFECT)[number], (value?: unknown) => Kernel<Result>>;

/** Call it with the kernel function's arguments. Each setter changes the kernel and returns it. */
export interface Kernel<Result = Untyped> extends IgnoredSetters<Result> {
  (...args: unknown[]): Result;
  /** Where the last call ran: on an OpenCL device of any kind, or in JavaScript. */
  readonly mode: "gpu" | "cpu";
  /** Why `mode` is `"cpu"` though a device was wanted; otherwise null. */
  readonly fallbackReason: string | null;
  /** The OpenCL C of the last call that was translated. Its form may change between versions. */
  readonly openclSource: string | null;
  readonly output: readonly number[];
  readonly pipeline: boolean;
  readonly precision: "single" | "double";
  /** Each call gives a new texture. */
  readonly immutable: true;
  /** Whether `build` or a call has succeeded. */
  readonly built: boolean;
  /** What a graphical kernel draws on: in a page a canvas, and elsewhere null, unless one was given. */
  readonly canvas: Untyped;
  readonly gpu: GPU;
  readonly gpujs: GPU;
  /** The kernel itself. */
  readonly kernel: this;

  setOutput(output: Size): this;
  setConstants(constants: object | null): this;
  setFunctions(functions: readonly AddedFunction[]): this;
  addFunction(source: AddedFunction, settings?: FunctionSettings): this;
  setPipeline(pipeline: boolean): this;
  setPrecision(precision: KernelPrecision): this;
  setDebug(debug: boolean): this;
  setGraphical(graphical: boolean): this;
  setCanvas(canvas: Canvas | null): this;
  /** These three throw if they are given any GLSL. */
  addNativeFunction(name: string, source: string): this;
  setNativeFunctions(functions: readonly object[]): this;
  setInjectedNative(source: string | null): this;
  /** Translates and builds for a call with arguments like these, without running. */
  build(...args: unknown[]): void;
  /** The last picture of a graphical kernel, from the top row down unless `flip`. */
  getPixels(flip?: boolean): Uint8ClampedArray;
  /** Releases the kernel's programs. Its textures stay valid. */
  destroy(): void;

  dimensions(output: Size): this;
  setDimensions(output: Size): this;
  setOutputToTexture(pipeline: boolean): this;
  constants(constants: object | null): this;
  outputToTexture(pipeline: boolean): this;
  debug(debug: boolean): this;
  graphical(graphical: boolean): this;
  /** Calls the kernel, and gives its result or its error through a promise. */
  execute(...args: unknown[]): Promise<Result>;
  exec(...args: unknown[]): Promise<Result>;
  getCanvas(): Untyped;
  getWebgl(): null;
}

const deliveries = new WeakMap<object, Delivery>();

/** @internal */
export function combine(kernels: readonly Kernel[], combined: unknown): (...args: unknown[]) => unknown {
  const members = kernels.flatMap((kernel) => deliveries.get(kernel) ?? []);
  if (typeof combined !== "function" || members.length < kernels.length) {
    throw new TypeError("combineKernels takes kernels, and last a function that calls them");
  }
  const readBack = (value: unknown): unknown => (value instanceof Texture ? value.toArray() : value);
  return function (this: unknown, ...args) {
    try {
      for (const member of members) member.combined++;
      const result: unknown = combined.apply(this, args);
      const isOfMap = typeof result === "object" && result !== null && Object.hasOwn(result, "result");
      return isOfMap
        ? Object.fromEntries(Object.entries(result).map(([key, value]) => [key, readBack(value)]))
        : readBack(result);
    } finally {
      for (const member of members) member.combined--;
    }
  };
}

/** @internal */
export function createKernel(runner: Runner, delivery: Delivery, settings: KernelSettings, gpu: GPU): Kernel {
  const kernel = ((...args: unknown[]) => delivery.call(args)) as Kernel;
  deliveries.set(kernel, delivery);
  const setter =
    <Args extends unknown[]>(set: (...args: Args) => unknown) =>
    (...args: Args): Kernel => {
      set(...args);
      return kernel;
    };

  const setOutput = setter((output: Size) => (runner.output = Object.freeze(toLengths(output, "output"))));
  const setConstants = setter((constants?: object | null) => (runner.constants = toObject(constants, "constants")));
  const setFunctions = setter(
    (functions?: readonly AddedFunction[]) => (runner.functions = toAddedFunctions(functions)),
  );
  const setPipeline = setter((pipeline?: boolean) => (delivery.pipeline = Boolean(pipeline)));
  const setPrecision = setter((precision?: KernelPrecision) => (runner.precision = toPrecision(precision)));
  const setDebug = setter((debug?: boolean) => (runner.debug = Boolean(debug)));
  const setGraphical = setter((graphical?: boolean) => (runner.graphical = Boolean(graphical)));
  const setCanvas = setter((canvas: Canvas | null) => (delivery.canvas = () => canvas));
  const execute = async (...args: unknown[]): Promise<unknown> => delivery.call(args);

  const members: Omit<Kernel, keyof IgnoredSetters<unknown>> = {
    get mode() {
      return runner.mode;
    },
    get fallbackReason() {
      return runner.fallbackReason;
    },
    get openclSource() {
      return runner.openclSource;
    },
    get output() {
      return runner.output;
    },
    get pipeline() {
      return delivery.pipeline;
    },
    get precision() {
      return runner.precision;
    },
    get built() {
      return runner.built;
    },
    get canvas() {
      return delivery.canvas();
    },
    immutable: true,
    gpu,
    gpujs: gpu,
    kernel,
    setOutput,
    setConstants,
    setFunctions,
    addFunction: setter((source: AddedFunction, more?: FunctionSettings) =>
      runner.functions.set(...toAddedFunction(source, more)),
    ),
    setPipeline,
    setPrecision,
    setDebug,
    setGraphical,
    setCanvas,
    addNativeFunction: refuseNativeFunction,
    setNativeFunctions: setter((nativeFunctions: unknown) => refuseUnsupported({ nativeFunctions })),
    setInjectedNative: setter((injectedNative: unknown) => refuseUnsupported({ injectedNative })),
    build: (...args) => void runner.run(args, true),
    getPixels: (flip = false) => delivery.pixels(flip),
    destroy: () => runner.destroy(),
    setDimensions: setOutput,
    setOutputToTexture: setPipeline,
    dimensions: setOutput,
    constants: setConstants,
    outputToTexture: setPipeline,
    debug: setDebug,
    graphical: setGraphical,
    execute,
    exec: execute,
    getCanvas: () => delivery.canvas(),
    getWebgl: () => null,
  };
  Object.defineProperties(kernel, Object.getOwnPropertyDescriptors(members));
  for (const name of WITHOUT_EFFECT) kernel[name] = () => kernel;

  refuseUnsupported(settings);
  const output = settings.output ?? settings.dimensions;
  if (output != null) setOutput(output);
  setConstants(settings.constants);
  setFunctions(settings.functions);
  setPipeline(settings.pipeline ?? settings.outputToTexture);
  setPrecision(settings.precision);
  setGraphical(settings.graphical);
  if (settings.canvas) setCanvas(settings.canvas);
  return setDebug(settings.debug);
}
