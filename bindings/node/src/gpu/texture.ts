import { type FloatArray, type Grid, type GridData, nest, type Nested, toNumbers } from "./arrays";
import type { Untyped } from "./settings";

/** @internal Where a kernel's result is kept. */
export interface Result {
  /** Outermost first, with the length of returned arrays last. */
  readonly shape: readonly number[];
  /** Gives an array that the caller may keep and change. */
  read(): GridData;
  copy(): Result;
  clear(): void;
  /** Lets the result go when `owner` is collected. */
  keepFor(owner: object): void;
  release(): void;
}

/** @internal A `GPU`'s life up to a `destroy`, which ends that of its kernels and textures too. */
export interface Lifetime {
  readonly ended: boolean;
}

/** @internal */
export function hostResult({ data, shape }: Grid): Result {
  return {
    shape,
    read: () => data.slice(),
    copy: () => hostResult({ data: data.slice(), shape }),
    clear: () => void data.fill(0),
    keepFor: () => undefined,
    release: () => undefined,
  };
}

/** @internal A texture or a picture as an argument, in the shape that the kernel sees. */
export class Shaped {
  constructor(
    readonly result: Result,
    readonly shape = result.shape,
    /** Those of a picture, which JavaScript can still read. */
    readonly members?: object,
  ) {}

  toArray(): Nested<FloatArray> {
    return nest(toNumbers(this.result.read()), this.shape);
  }
}

/** The result of a `pipeline` kernel, kept where it was computed. Any kernel takes it as an array. */
export class Texture {
  /** Width, height and depth, as the kernel's `output` was. */
  readonly output: readonly number[];
  readonly #lifetime: Lifetime;
  #result: Result | undefined;

  /** @internal */
  constructor(result: Result, output: readonly number[], lifetime: Lifetime) {
    this.#result = result;
    this.#lifetime = lifetime;
    this.output = output;
    result.keepFor(this);
  }

  /** The first API's name for `output`. */
  get dimensions(): readonly number[] {
    return this.output;
  }

  /** @internal */
  result(): Result {
    if (this.#lifetime.ended) throw new Error("this texture's GPU has been destroyed");
    if (!this.#result) throw new Error("this texture has been deleted");
    return this.#result;
  }

  /** What the kernel would have returned without `pipeline`. */
  toArray<Rows = Untyped>(): Rows {
    return new Shaped(this.result()).toArray() as Rows;
  }

  /** A texture with the same values that outlives this one's `delete`. */
  clone(): Texture {
    return new Texture(this.result().copy(), this.output, this.#lifetime);
  }

  /** Sets every element to zero. */
  clear(): void {
    this.result().clear();
  }

  /** Frees the memory now rather than when it is collected. A second call does nothing. */
  delete(): void {
    this.#result?.release();
    this.#result = undefined;
  }
}
