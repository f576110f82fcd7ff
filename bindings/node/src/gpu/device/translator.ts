/**
 * Picks the translation for a call.
 *
 * A translation assumes exact sizes, and a range for each integer. When a call falls outside a range,
 * the range grows to hold both, so a kernel settles on one program instead of alternating.
 */

import { LRUCache } from "lru-cache";
import { analyse } from "../analyse";
import type { Signature } from "../analyse/facts";
import { covers, join, type Scalar } from "../analyse/numbers";
import { emit, type Precision, type Translation } from "../emit";
import { TranslationError } from "../errors";
import type { Program } from "../ir";
import type { Uses } from "../uses";

const MAX_SHAPES = 64;

interface Entry {
  readonly signature: Signature;
  readonly outcome: Translation | TranslationError;
}

type SignatureInput = Signature["inputs"][number];

export class Translator {
  private readonly entries = new LRUCache<string, Entry>({ max: MAX_SHAPES });

  constructor(
    readonly program: Program,
    readonly uses: Uses,
  ) {}

  translate(signature: Signature, precision: Precision): Translation {
    const key = [precision.real, precision.wide, signature.output, ...signature.inputs.map(shapeKey)].join(" ");
    let entry = this.entries.get(key);
    if (!entry || !admits(entry.signature, signature)) {
      const grown = entry && this.grow(entry.signature, signature, precision);
      entry = grown ?? this.attempt(signature, precision);
      this.entries.set(key, entry);
    }
    if (entry.outcome instanceof TranslationError) throw entry.outcome;
    return entry.outcome;
  }

  /** Undefined if the kernel needs exact values, as it does for the length of a local array. */
  private grow(old: Signature, wanted: Signature, precision: Precision): Entry | undefined {
    const joined = this.attempt(combine(old, wanted, join), precision);
    if (joined.outcome instanceof TranslationError) return undefined;
    // Room to spare saves translating at every step of a counter, if it costs nothing in the program.
    const roomy = this.attempt(combine(old, wanted, withRoom), precision);
    const isFree = !(roomy.outcome instanceof TranslationError) && roomy.outcome.source === joined.outcome.source;
    return isFree ? roomy : joined;
  }

  private attempt(signature: Signature, precision: Precision): Entry {
    try {
      return {
        signature,
        outcome: emit(this.program, this.uses, signature, analyse(this.program, signature), precision),
      };
    } catch (error) {
      if (error instanceof TranslationError) return { signature, outcome: error };
      throw error;
    }
  }
}

/** All of an input but its range. */
function shapeKey(input: SignatureInput): string {
  if (input.kind === "unusable") return input.reason;
  if (input.kind === "scalar") return `${input.types}:${input.whole}`;
  return `${input.type}[${input.shape}]:${input.ragged}:${input.element.whole}`;
}

function rangeOf(input: SignatureInput): Scalar | undefined {
  return input.kind === "input" ? input.element : input.kind === "scalar" ? input : undefined;
}

function admits(assumed: Signature, actual: Signature): boolean {
  return assumed.inputs.every((input, position) => {
    const [outer, inner] = [input, actual.inputs[position]].map(rangeOf);
    return !outer || !inner || covers(outer, inner);
  });
}

function combine(old: Signature, wanted: Signature, merge: (old: Scalar, wanted: Scalar) => Scalar): Signature {
  const inputs = wanted.inputs.map((input, position) => {
    const [before, now] = [old.inputs[position], input].map(rangeOf);
    if (!before || !now) return input;
    return input.kind === "input" ? { ...input, element: merge(before, now) } : merge(before, now);
  });
  return { ...wanted, inputs };
}

/** Moves each bound that grew on to just under a power of two, or to 1 if it fell but is positive. */
function withRoom(old: Scalar, wanted: Scalar): Scalar {
  const joined = join(old, wanted);
  const outward = (bound: number): number => (bound < 0 ? -1 : 2 ** Math.ceil(Math.log2(bound + 1)) - 1);
  return {
    ...joined,
    lo: joined.lo < old.lo ? Math.min(0 - outward(-joined.lo), joined.lo) : joined.lo,
    hi: joined.hi > old.hi ? Math.max(outward(joined.hi), joined.hi) : joined.hi,
  };
}
