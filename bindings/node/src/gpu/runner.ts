/** A kernel's settings, and the choice at each call between the device and JavaScript. */

import { WebCLException } from "../webcl";
import type { Grid } from "./arrays";
import { chooseDevice } from "./device/device";
import { type Caller, runOnDevice } from "./device/run";
import { Translator } from "./device/translator";
import { BrokenInstallation, DeviceUnavailable, InternalError, TranslationError } from "./errors";
import { rebuild, type Rebuilt } from "./javascript/rebuild";
import { runInJavaScript } from "./javascript/run";
import { lower } from "./lower";
import type { KernelSource, UserFunction } from "./parse";
import type { Session } from "./session";
import type { Call } from "./settings";
import { asUsed } from "./shapes";
import type { Result } from "./texture";
import { Uses } from "./uses";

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
  graphical = false;
  debug = false;
  built = false;
  /** Of the last call that was translated. */
  openclSource: string | null = null;
  /** Why the last call fell back, or null; undefined before any call. */
  private lastReason: string | null | undefined;
  private compiled: Compiled | undefined;
  private destroyed = false;

  constructor(
    private readonly kernel: UserFunction,
    private readonly policy: Policy,
    readonly session: Session,
    /** The `GPU`'s added functions, which may change. */
    private readonly shared: ReadonlyMap<string, UserFunction>,
    /** The functions of a kernel map. */
    private readonly mapped: ReadonlyMap<string, UserFunction>,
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

  /** Gives the kernel's own result, and then those of `mapped`. A dry run only builds, and gives none. */
  run(args: readonly unknown[], isDry = false): (Result | Grid)[] {
    if (this.destroyed) throw new Error("this kernel has been destroyed");
    if (this.session.ended) throw new Error("this kernel's GPU has been destroyed");
    if (this.graphical && this.output.length !== 2)
      throw new RangeError("the output of a graphical kernel must have 2 dimensions");
    this.checkArguments(args);
    const compiled = this.compile();
    const prepare = (value: unknown, key: number | string): unknown => asUsed(value, () => subscriptsOf(key, compiled));
    const call = {
      args: args.map(prepare),
      constants: new Map(Object.entries(this.constants).map(([name, value]) => [name, prepare(value, name)])),
      output: this.output,
      precision: this.precision,
      isDry,
    };

    if (this.policy !== "javascript") {
      try {
        const { device } = this.session;
        const translator = translatorOf(compiled);
        if (translator instanceof TranslationError) throw translator;
        const results = runOnDevice(device, translator, call, this);
        this.lastReason = null;
        this.built = true;
        return results;
      } catch (error) {
        this.fallBack(error);
      }
    }
    compiled.rebuilt ??= rebuild(compiled.source);
    this.built = true;
    return isDry ? [] : runInJavaScript(compiled.rebuilt, compiled.source, call);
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

  /** Throws `error` unless it is a reason to run in JavaScript instead. */
  private fallBack(error: unknown): void {
    const isRefusal = [TranslationError, InternalError, WebCLException].some((kind) => error instanceof kind);
    const isBroken = error instanceof BrokenInstallation;
    if (isRefusal || isBroken ? this.policy !== "automatic" : !(error instanceof DeviceUnavailable)) throw error;
    const { name, message } = error as Error;
    const reason = error instanceof WebCLException ? `${name}: ${message}` : message;
    if (reason !== this.lastReason && (this.debug || isBroken))
      console[isBroken ? "warn" : "log"](`falling back to JavaScript: ${reason}`);
    this.lastReason = reason;
  }

  /** A missing array would read as zeros, and the mistake would pass unseen. */
  private checkArguments(args: readonly unknown[]): void {
    const { parsed } = this.kernel;
    if (parsed instanceof TranslationError) return;
    parsed.node.params.forEach((param, position) => {
      if (param.type === "Identifier" && args[position] == null && parsed.requires(param)) {
        throw new TypeError(`argument ${position + 1} of the kernel, \`${param.name}\`, is missing`);
      }
    });
  }

  /** Starts afresh if what the text means has changed. */
  private compile(): Compiled {
    const functions = new Map([...this.shared, ...this.functions, ...this.mapped]);
    const names = Object.keys(this.constants);
    const old = this.compiled?.source;
    const isCurrent =
      old?.functions.size === functions.size &&
      old.graphical === this.graphical &&
      old.constantNames.size === names.length &&
      names.every((name) => old.constantNames.has(name)) &&
      [...functions].every(([name, each]) => old.functions.get(name) === each);
    if (!this.compiled || !isCurrent) {
      const { kernel, graphical } = this;
      this.compiled = {
        source: { kernel, functions, constantNames: new Set(names), mapped: [...this.mapped.keys()], graphical },
      };
    }
    return this.compiled;
  }
}

/** `key` is an argument's position or a constant's name. Undefined if the function is outside the language. */
function subscriptsOf(key: number | string, compiled: Compiled): number | undefined {
  const translator = translatorOf(compiled);
  if (translator instanceof TranslationError) return undefined;
  const index = translator.program.inputs.findIndex(
    (slot) => (slot.kind === "argument" ? slot.position : slot.name) === key,
  );
  return translator.uses.subscripts[index] ?? 0;
}

function translatorOf(compiled: Compiled): Translator | TranslationError {
  try {
    if (compiled.translator) return compiled.translator;
    const program = lower(compiled.source);
    compiled.translator = new Translator(program, new Uses(program));
  } catch (error) {
    if (!(error instanceof TranslationError)) throw error;
    compiled.translator = error;
  }
  return compiled.translator;
}
