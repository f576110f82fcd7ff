import { type FloatArray, type Grid, nest, type Nested } from "./arrays";

/** @internal Where a kernel's result is kept. */
export interface Result {
  /** Outermost first, with the length of returned arrays last. */
  readonly shape: readonly number[];
  /** Gives an array that the caller may keep and change. */
  read(): FloatArray;
  release(): void;
}

/** @internal A `GPU`'s life up to a `destroy`, which ends that of its kernels and textures too. */
export interface Lifetime {
  readonly ended: boolean;
}

/** @internal */
export function hostResult({ data, shape }: Grid): Result {
  return { shape, read: () => data.slice(), release: () => undefined };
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
  toArray(): Nested<FloatArray> {
    const result = this.result();
    return nest(result.read(), result.shape);
  }

  /** A texture with the same values that outlives this one's `delete`. */
  clone(): Texture {
    const result = this.result();
    return new Texture(hostResult({ data: result.read(), shape: result.shape }), this.output, this.#lifetime);
  }

  /** Frees the memory now rather than when it is collected. A second call does nothing. */
  delete(): void {
    this.#result?.release();
    this.#result = undefined;
  }
}
