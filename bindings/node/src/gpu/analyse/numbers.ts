/**
 * What is known of a scalar, and from that, the C type that keeps JavaScript's meaning.
 *
 * JavaScript has only doubles, but integers up to 2^53 are exact in them. So a value that is known
 * to be a whole number in some range can live in any integer type that holds the range.
 */

export const INT_MIN = -(2 ** 31);
export const INT_MAX = 2 ** 31 - 1;
/** Integers up to here are exact in a `float`. */
export const FLOAT_EXACT = 2 ** 24;

/**
 * The bound given to a value that grows in a loop. Adding at most `SMALL_STEP` is taken to stay within
 * it, since a work-item would need over 2^36 such steps to reach 2^53, where `long` and JavaScript part.
 * It is odd so that no real bound is mistaken for it.
 */
export const COUNTER = 2 ** 50 + 1;
export const SMALL_STEP = 2 ** 16;

/** JavaScript types, as bits. On a device `true` is 1 and `undefined` is NaN. */
export const NUMBER = 1;
export const BOOLEAN = 2;
export const UNDEFINED = 4;

export interface Scalar {
  readonly kind: "scalar";
  readonly types: number;
  /** Has no fraction, unless it is NaN or infinite. */
  readonly whole: boolean;
  /** Inclusive bounds of every value but NaN. An infinite bound may be reached. */
  readonly lo: number;
  readonly hi: number;
  /** May be NaN. */
  readonly nan: boolean;
  /** May be -0, which integer types lack. */
  readonly negativeZero: boolean;
  /** A known divisor. */
  readonly factor: number;
}

/**
 * How a scalar is held, narrowest first. `wide` is a whole number that may be NaN or beyond 2^53: a
 * `double` wherever there are doubles. `real` may have a fraction, and follows the kernel's precision.
 */
const REPRESENTATIONS = ["int", "long", "wide", "real"] as const;
export type Representation = (typeof REPRESENTATIONS)[number];

export function integer(lo: number, hi: number): Scalar {
  // Adding zero turns a bound of -0 into 0.
  return {
    kind: "scalar",
    types: NUMBER,
    whole: true,
    lo: lo + 0,
    hi: hi + 0,
    nan: false,
    negativeZero: false,
    factor: 1,
  };
}

export const ZERO = integer(0, 0);
export const INT32 = integer(INT_MIN, INT_MAX);
export const UINT32 = integer(0, 2 ** 32 - 1);
export const TRUTH: Scalar = { ...integer(0, 1), types: BOOLEAN };
export const FRACTION: Scalar = { ...integer(0, 1), whole: false };
export const REAL: Scalar = { ...integer(-Infinity, Infinity), whole: false, nan: true, negativeZero: true };

export function exactly(value: number | boolean | undefined): Scalar {
  if (value === undefined) return { ...ZERO, nan: true, types: UNDEFINED };
  if (typeof value === "boolean") return { ...integer(+value, +value), types: BOOLEAN };
  if (Number.isNaN(value)) return { ...ZERO, nan: true };
  return { ...integer(value, value), whole: Math.floor(value) === value, negativeZero: Object.is(value, -0) };
}

export function magnitude({ lo, hi }: Scalar): number {
  return Math.max(-lo, hi);
}

export function includes({ lo, hi }: Scalar, value: number): boolean {
  return lo <= value && value <= hi;
}

/** The one integer that a scalar can be, if there is only one. */
export function pointOf(value: Scalar): number | undefined {
  return value.lo === value.hi && isInteger(value) && !value.negativeZero ? value.lo : undefined;
}

export function representationOf(value: Scalar): Representation {
  if (!value.whole) return "real";
  if (value.nan || magnitude(value) > Number.MAX_SAFE_INTEGER) return "wide";
  return value.lo >= INT_MIN && value.hi <= INT_MAX ? "int" : "long";
}

export function isIntegral(representation: Representation): boolean {
  return representation === "int" || representation === "long";
}

export function isInteger(value: Scalar): boolean {
  return isIntegral(representationOf(value));
}

/** The representation that holds all of `values`. */
export function commonRepresentation(values: readonly Scalar[]): Representation {
  return REPRESENTATIONS[Math.max(...values.map((value) => REPRESENTATIONS.indexOf(representationOf(value))))];
}

/** Whether every value of `inner` is one of `outer`. */
export function covers(outer: Scalar, inner: Scalar): boolean {
  return (
    outer.lo <= inner.lo &&
    outer.hi >= inner.hi &&
    (inner.types & ~outer.types) === 0 &&
    (inner.whole || !outer.whole) &&
    (outer.nan || !inner.nan) &&
    (outer.negativeZero || !inner.negativeZero) &&
    inner.factor % outer.factor === 0
  );
}

export function join(a: Scalar, b: Scalar): Scalar {
  if (covers(a, b)) return a;
  return {
    kind: "scalar",
    types: a.types | b.types,
    whole: a.whole && b.whole,
    lo: Math.min(a.lo, b.lo),
    hi: Math.max(a.hi, b.hi),
    nan: a.nan || b.nan,
    negativeZero: a.negativeZero || b.negativeZero,
    factor: a.factor === b.factor ? a.factor : 1,
  };
}

/** A join that can only grow a few times, so that loops are analysed in a few passes. */
export function widen(old: Scalar, next: Scalar): Scalar {
  const joined = join(old, next);
  if (joined === old) return old;
  if (!joined.whole) return { ...REAL, types: joined.types };
  const beyond = (bound: number): number => (bound <= COUNTER ? COUNTER : Infinity);
  return {
    ...joined,
    lo: joined.lo < old.lo ? -beyond(-joined.lo) : joined.lo,
    hi: joined.hi > old.hi ? beyond(joined.hi) : joined.hi,
  };
}

/**
 * Bounds that hold whatever a device's rounding, underflow and overflow make of `value`, even in
 * single precision with a division that is off by a few units in the last place.
 */
export function loosened(value: Scalar): Scalar {
  if (value.whole && magnitude(value) <= FLOAT_EXACT) return value;
  const up = (bound: number): number => {
    if (Math.abs(bound) < 1e-30) return bound > 0 ? 1e-30 : 0;
    return bound > 1e30 ? Infinity : Math.max(bound, -1e30) + Math.abs(Math.max(bound, -1e30)) * 2 ** -20;
  };
  return { ...value, lo: -up(-value.lo) + 0, hi: up(value.hi) };
}

/** An index as an `int`: one that is not a whole number that fits becomes -1. */
export function asSubscript(index: Scalar): Scalar {
  return representationOf(index) === "int" ? integer(index.lo, index.hi) : integer(-1, INT_MAX);
}
