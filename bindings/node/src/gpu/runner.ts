/** A kernel's settings, and the choice at each call between the device and JavaScript. */

import { WebCLException } from "../webcl";
import { type FloatArray, nest, type Nested } from "./arrays";
import { chooseDevice } from "./device/device";
import { type Caller, runOnDevice } from "./device/run";
import { Translator } from "./device/translator";
import { DeviceUnavailable, InternalError, TranslationError } from "./errors";
import { rebuild, type Rebuilt } from "./javascript/rebuild";
import { runInJavaScript } from "./javascript/run";
import { lower } from "./lower";
import type { KernelSource, UserFunction } from "./parse";
import type { Session } from "./session";
import type { Call } from "./settings";
import { hostResult, Texture } from "./texture";

/** `device` is the one policy under which a kernel that cannot be translated throws. */
export type Policy = "javascript" | "automatic" | "device";

/** What is made from the kernel's text, each part when it is first needed. */
interface Compiled {
  readonly source: KernelSource;
  translator?: Translator | TranslationError;
  rebuilt?: Rebuilt;
}

export class Runner implements Caller {
  readonly token = Symbol();
  output: readonly number[] = Object.freeze([1024]);
  constants: object = {};
  functions = new Map<string, UserFunction>();
  precision: Call["precision"] = "single";
  pipeline = false;
  debug = false;
  /** Of the last call that was translated. */
  openclSource: string | null = null;
  /** Why the last call fell back, or null; undefined before any call. */
  private lastReason: string | null | undefined;
  private compiled: Compiled | undefined;
  private destroyed = false;

  constructor(
    private readonly kernel: UserFunction,
    private readonly policy: Policy,
    private readonly session: Session,
    /** The `GPU`'s added functions, which may grow. */
    private readonly shared: ReadonlyMap<string, UserFunction>,
  ) {}

  get mode(): "gpu" | "cpu" {
    return this.policy === "javascript" || this.fallbackReason !== null ? "cpu" : "gpu";
  }

  /** Before the first call, this has only the faults that need no arguments to be seen. */
  get fallbackReason(): string | null {
    if (this.policy === "javascript") return null;
    if (this.lastReason !== undefined) return this.lastReason;
    const device = chooseDevice();
    if (device instanceof DeviceUnavailable) return device.message;
    const translator = this.policy === "automatic" && translatorOf(this.compile());
    return translator instanceof TranslationError ? translator.message : null;
  }

  run(args: readonly unknown[]): Nested<FloatArray> | Texture {
    if (this.destroyed) throw new Error("this kernel has been destroyed");
    if (this.session.ended) throw new Error("this kernel's GPU has been destroyed");
    this.checkArguments(args);
    const compiled = this.compile();
    const call = {
      args,
      constants: new Map(Object.entries(this.constants)),
      output: this.output,
      precision: this.precision,
    };

    if (this.policy !== "javascript") {
      try {
        const result = this.tryDevice(compiled, call);
        this.lastReason = null;
        return result;
      } catch (error) {
        this.fallBack(error);
      }
    }
    const grid = runInJavaScript((compiled.rebuilt ??= rebuild(compiled.source)), call);
    return this.pipeline ? new Texture(hostResult(grid), call.output, this.session) : nest(grid.data, grid.shape);
  }

  destroy(): void {
    this.destroyed = true;
    this.compiled = undefined;
    this.session.forget(this.token);
  }

  translated(source: string): void {
    if (this.debug && source !== this.openclSource) console.log(source);
    this.openclSource = source;
  }

  private tryDevice(compiled: Compiled, call: Call): Nested<FloatArray> | Texture {
    const { device } = this.session;
    const translator = translatorOf(compiled);
    if (translator instanceof TranslationError) throw translator;
    const result = runOnDevice(device, translator, call, this);
    if (this.pipeline) {
      const texture = new Texture(result, call.output, this.session);
      device.memory.keep(result, texture);
      return texture;
    }
    try {
      return nest(result.read(), result.shape);
    } finally {
      result.release();
    }
  }

  /** Throws `error` unless it is a reason to run in JavaScript instead. */
  private fallBack(error: unknown): void {
    const isRefusal = [TranslationError, InternalError, WebCLException].some((kind) => error instanceof kind);
    if (!(error instanceof DeviceUnavailable) && !(isRefusal && this.policy === "automatic")) throw error;
    const { name, message } = error as Error;
    const reason = error instanceof WebCLException ? `${name}: ${message}` : message;
    if (this.debug && reason !== this.lastReason) console.log(`falling back to JavaScript: ${reason}`);
    this.lastReason = reason;
  }

  /** A missing array would read as zeros, and the mistake would pass unseen. */
  private checkArguments(args: readonly unknown[]): void {
    const { parsed } = this.kernel;
    if (parsed instanceof TranslationError) return;
    parsed.node.params.forEach((param, position) => {
      if (param.type === "Identifier" && args[position] == null && parsed.declared(param)?.references.length) {
        throw new TypeError(`argument ${position + 1} of the kernel, \`${param.name}\`, is missing`);
      }
    });
  }

  /** Starts afresh if the functions or the names of the constants have changed. */
  private compile(): Compiled {
    const functions = new Map([...this.shared, ...this.functions]);
    const names = Object.keys(this.constants);
    const old = this.compiled?.source;
    const isCurrent =
      old?.functions.size === functions.size &&
      old.constantNames.size === names.length &&
      names.every((name) => old.constantNames.has(name)) &&
      [...functions].every(([name, each]) => old.functions.get(name) === each);
    if (!this.compiled || !isCurrent) {
      this.compiled = { source: { kernel: this.kernel, functions, constantNames: new Set(names) } };
    }
    return this.compiled;
  }
}

function translatorOf(compiled: Compiled): Translator | TranslationError {
  try {
    compiled.translator ??= new Translator(lower(compiled.source));
  } catch (error) {
    if (!(error instanceof TranslationError)) throw error;
    compiled.translator = error;
  }
  return compiled.translator;
}
