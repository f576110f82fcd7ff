/** The function that `createKernel` returns, with the methods of both of GPU.js's APIs. */

import { type FloatArray, type Nested, type Size, toLengths } from "./arrays";
import type { GPU } from "./gpu";
import type { Runner } from "./runner";
import {
  type AddedFunction,
  type FunctionSettings,
  type KernelPrecision,
  type KernelSettings,
  toAddedFunction,
  toAddedFunctions,
  toObject,
  toPrecision,
} from "./settings";
import type { Texture } from "./texture";

export type KernelOutput = Nested<FloatArray> | Texture;

/** Setters for what only WebGL needed. */
const WITHOUT_EFFECT = [
  "floatOutput", "floatTextures", "hardcodeConstants", "loopMaxIterations", "setArgumentTypes",
  "setDynamicArguments", "setDynamicOutput", "setFixIntegerDivisionAccuracy", "setImmutable",
  "setLoopMaxIterations", "setOptimizeFloatMemory", "setReturnType", "setStrictIntegers", "setTactic",
  "setUseLegacyEncoder",
] as const;

/** Settings that would change what a kernel means, and so must not be ignored. */
const UNSUPPORTED = ["graphical", "wraparound", "nativeFunctions", "injectedNative", "subKernels", "asyncMode"];

type IgnoredSetters<Result> = Record<(typeof WITHOUT_EFFECT)[number], (value?: unknown) => Kernel<Result>>;

/** Call it with the kernel function's arguments. Each setter changes the kernel and returns it. */
export interface Kernel<Result = KernelOutput> extends IgnoredSetters<Result> {
  (...args: unknown[]): Result;
  /** Where the last call ran: on an OpenCL device of any kind, or in JavaScript. */
  readonly mode: "gpu" | "cpu";
  /** Why `mode` is `"cpu"` though a device was wanted; otherwise null. */
  readonly fallbackReason: string | null;
  /** The OpenCL C of the last call that was translated. Its form may change between versions. */
  readonly openclSource: string | null;
  readonly output: readonly number[];
  readonly gpujs: GPU;

  setOutput(output: Size): this;
  setConstants(constants: object | null): this;
  setFunctions(functions: readonly AddedFunction[]): this;
  addFunction(source: AddedFunction, settings?: FunctionSettings): this;
  setPipeline(pipeline: boolean): this;
  setPrecision(precision: KernelPrecision): this;
  setDebug(debug: boolean): this;
  /** Throws unless `graphical` is false: there is no canvas. */
  setGraphical(graphical: boolean): this;
  /** Releases the kernel's programs. Its textures stay valid. */
  destroy(): void;

  dimensions(output: Size): this;
  constants(constants: object | null): this;
  outputToTexture(pipeline: boolean): this;
  debug(debug: boolean): this;
  graphical(graphical: boolean): this;
  /** Calls the kernel, and gives its result or its error through a promise. */
  execute(...args: unknown[]): Promise<Result>;
  exec(...args: unknown[]): Promise<Result>;
  getCanvas(): null;
  getWebgl(): null;
}

function refuseSetting(name: string, value: unknown): void {
  const isSet = Array.isArray(value) ? value.length > 0 : Boolean(value);
  if (isSet) throw new Error(`the setting \`${name}\` is not supported`);
}

/** @internal */
export function createKernel(runner: Runner, settings: KernelSettings, gpu: GPU): Kernel {
  const kernel = ((...args: unknown[]) => runner.run(args)) as Kernel;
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
  const setPipeline = setter((pipeline?: boolean) => (runner.pipeline = Boolean(pipeline)));
  const setPrecision = setter((precision?: KernelPrecision) => (runner.precision = toPrecision(precision)));
  const setDebug = setter((debug?: boolean) => (runner.debug = Boolean(debug)));
  const setGraphical = setter((graphical: boolean) => refuseSetting("graphical", graphical));
  const execute = async (...args: unknown[]): Promise<KernelOutput> => runner.run(args);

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
    gpujs: gpu,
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
    destroy: () => runner.destroy(),
    dimensions: setOutput,
    constants: setConstants,
    outputToTexture: setPipeline,
    debug: setDebug,
    graphical: setGraphical,
    execute,
    exec: execute,
    getCanvas: () => null,
    getWebgl: () => null,
  };
  Object.defineProperties(kernel, Object.getOwnPropertyDescriptors(members));
  for (const name of WITHOUT_EFFECT) kernel[name] = () => kernel;

  for (const name of UNSUPPORTED) refuseSetting(name, settings[name]);
  const output = settings.output ?? settings.dimensions;
  if (output != null) setOutput(output);
  setConstants(settings.constants);
  setFunctions(settings.functions);
  setPipeline(settings.pipeline ?? settings.outputToTexture);
  setPrecision(settings.precision);
  return setDebug(settings.debug);
}
