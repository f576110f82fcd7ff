/** A kernel's settings, and the choice at each call between the device and JavaScript. */

import { WebCLException } from "../webcl";
import { type Grid, indexedBy, Input, isArray } from "./arrays";
import { chooseDevice } from "./device/device";
import { type Caller, runOnDevice } from "./device/run";
import { Translator } from "./device/translator";
import { BrokenInstallation, DeviceUnavailable, InternalError, TranslationError } from "./errors";
import { rebuild, type Rebuilt } from "./javascript/rebuild";
import { runInJavaScript } from "./javascript/run";
import { zeroPadded } from "./javascript/runtime";
import { lower } from "./lower";
import type { KernelSource, UserFunction } from "./parse";
import { pictureGrid, type Pixels } from "./pictures";
import type { Session } from "./session";
import type { Call } from "./settings";
import { hostResult, type Result, Shaped, Texture } from "./texture";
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
    const call = {
      args: args.map((value, position) => this.prepare(value, position, compiled)),
      constants: new Map(
        Object.entries(this.constants).map(([name, value]) => [name, this.prepare(value, name, compiled)]),
      ),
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

  /** Gives a value the shape in which the kernel uses it. `key` is an argument's position or a constant's name. */
  private prepare(value: unknown, key: number | string, compiled: Compiled): unknown {
    if (value instanceof Input || value instanceof Texture) {
      const size = value instanceof Input ? value.size : value.output;
      if (value instanceof Texture && value.result().shape.length > size.length) return new Shaped(value.result());
      // With no count of the subscripts there are rows, and using one as a number must not pass unseen.
      if (size.length > 1 && translatorOf(compiled) instanceof TranslationError) return zeroPadded(value.toArray());
      const seen = indexedBy(size, subscriptsOf(key, compiled));
      return value instanceof Input ? new Input(value.value, seen) : new Shaped(value.result(), seen.toReversed());
    }
    // JavaScript takes a row of one number for that number.
    const isColumn =
      Array.isArray(value) && isArray(value[0]) && value.every((row) => isArray(row) && row.length === 1);
    if (isColumn && subscriptsOf(key, compiled) === 1) return value.map(([only]: Iterable<unknown>) => only);
    const grid = pictureGrid(value);
    if (!grid) return value;
    const { width, height, data } = value as Partial<Pixels>;
    return new Shaped(hostResult(grid), grid.shape, { width, height, data });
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

/** Zero if that is not known. */
function subscriptsOf(key: number | string, compiled: Compiled): number {
  const translator = translatorOf(compiled);
  if (translator instanceof TranslationError) return 0;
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
