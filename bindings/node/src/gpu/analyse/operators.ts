/** What each operator can give, from what its operands can be. Every result must be a superset. */

import type { Bitwise, Operator, Rounding } from "../ir";
import {
  COUNTER,
  covers,
  includes,
  INT32,
  integer,
  isInteger,
  loosened,
  magnitude,
  NUMBER,
  pointOf,
  REAL,
  type Scalar,
  SMALL_STEP,
  TRUTH,
  UINT32,
} from "./numbers";

export function resultOf(operator: Operator, [a, b]: readonly Scalar[]): Scalar {
  switch (operator) {
    case "+":
      return inexactIfReal(add, a, b);
    case "-":
      return inexactIfReal(add, a, negate(b));
    case "*":
      return inexactIfReal(multiply, a, b);
    case "/":
      return dividesEvenly(a, b) ? { ...divide(a, b), whole: true } : realQuotient(a, b);
    case "%":
      return inexactIfReal(remainder, a, b);
    case "**":
      return power(a, b);
    case "negate":
      return negate(a);
    case "number":
      return { ...a, types: NUMBER };
    case "abs":
      return { ...integer(Math.max(a.lo, -a.hi, 0), magnitude(a)), whole: a.whole, nan: a.nan };
    case "sign":
      return round(Math.sign, a);
    case "floor":
    case "ceil":
    case "trunc":
    case "round":
      return round(Math[operator], a);
    case "floor/":
    case "ceil/":
    case "trunc/":
      return roundedQuotient(operator.slice(0, -1) as Rounding, a, b);
    case "min":
    case "max":
      return inexactIfReal((x, y) => extreme(Math[operator], x, y), a, b);
    case "&":
    case "|":
    case "^":
    case "<<":
    case ">>":
    case ">>>":
    case "imul":
    case "clz32":
      return bitwise(operator, a, b);
    case "<":
    case "<=":
    case ">":
    case ">=":
    case "==":
    case "===":
    case "not":
    case "and":
    case "or":
      return TRUTH;
    default:
      return REAL;
  }
}

function inexactIfReal(exact: (a: Scalar, b: Scalar) => Scalar, a: Scalar, b: Scalar): Scalar {
  if (a.whole && b.whole) return exact(a, b);
  return loosened({ ...exact(loosened(a), loosened(b)), whole: false });
}

function isFiniteRange(value: Scalar): boolean {
  return magnitude(value) < Infinity;
}

function mayHaveSign(value: Scalar): boolean {
  return value.lo < 0 || value.negativeZero;
}

/** The range of an operation that is monotonic in each operand. */
function corners(operate: (x: number, y: number) => number, a: Scalar, b: Scalar): Scalar {
  const values = [operate(a.lo, b.lo), operate(a.lo, b.hi), operate(a.hi, b.lo), operate(a.hi, b.hi)];
  if (values.some(Number.isNaN)) return { ...integer(-Infinity, Infinity), nan: true };
  return { ...integer(Math.min(...values), Math.max(...values)), nan: a.nan || b.nan };
}

function negate(a: Scalar): Scalar {
  return { ...a, types: NUMBER, lo: 0 - a.hi, hi: 0 - a.lo, negativeZero: includes(a, 0) };
}

function add(a: Scalar, b: Scalar): Scalar {
  const sum = corners((x, y) => x + y, a, b);
  const [large, small] = magnitude(a) > magnitude(b) ? [a, b] : [b, a];
  const counts = large.whole && small.whole && magnitude(small) <= SMALL_STEP;
  return {
    ...sum,
    lo: counts && large.lo === -COUNTER ? -COUNTER : sum.lo,
    hi: counts && large.hi === COUNTER ? COUNTER : sum.hi,
    negativeZero: a.negativeZero && b.negativeZero,
  };
}

function multiply(a: Scalar, b: Scalar): Scalar {
  const product = corners((x, y) => x * y, a, b);
  const zeroTimes = (x: Scalar, y: Scalar): boolean => x.negativeZero || (includes(x, 0) && y.lo < 0);
  const underflows = !(a.whole && b.whole) && product.lo < 0;
  return {
    ...product,
    nan: product.nan || (includes(a, 0) && !isFiniteRange(b)) || (includes(b, 0) && !isFiniteRange(a)),
    negativeZero: zeroTimes(a, b) || zeroTimes(b, a) || underflows,
  };
}

function divide(a: Scalar, b: Scalar): Scalar {
  if (includes(b, 0)) return REAL;
  const quotient = corners((x, y) => x / y, a, b);
  return { ...quotient, whole: false, negativeZero: a.negativeZero || b.lo < 0 || (a.lo < 0 && !dividesEvenly(a, b)) };
}

function dividesEvenly(a: Scalar, b: Scalar): boolean {
  const divisor = pointOf(b);
  return a.whole && divisor !== undefined && (pointOf(a) ?? a.factor) % divisor === 0;
}

function realQuotient(a: Scalar, b: Scalar): Scalar {
  return loosened(divide(loosened(a), loosened(b)));
}

function roundedQuotient(rounding: Rounding, a: Scalar, b: Scalar): Scalar {
  if (!isInteger(a) || !isInteger(b)) return round(Math[rounding], realQuotient(a, b));
  const negativeZero = a.negativeZero || b.lo < 0 || (a.lo < 0 && rounding !== "floor");
  return { ...round(Math[rounding], { ...divide(a, b), whole: true }), negativeZero };
}

function remainder(a: Scalar, b: Scalar): Scalar {
  const limit = Math.max(magnitude(b) - (a.whole && b.whole ? 1 : 0), 0);
  return {
    ...integer(Math.max(Math.min(a.lo, 0), -limit), Math.min(Math.max(a.hi, 0), limit)),
    nan: a.nan || b.nan || includes(b, 0) || !isFiniteRange(a),
    negativeZero: mayHaveSign(a),
  };
}

function power(base: Scalar, exponent: Scalar): Scalar {
  if (!base.whole || !isInteger(exponent) || exponent.lo < 0) return REAL;
  // One more than the bound, in case the host's own power is rounded down.
  const hi = Math.max(magnitude(base), 1) ** exponent.hi + 1;
  const isEven = (pointOf(exponent) ?? 1) % 2 === 0;
  const lo = base.lo >= 1 ? 1 : base.lo >= 0 || isEven ? 0 : -hi;
  return { ...integer(lo, hi), nan: base.nan, negativeZero: base.negativeZero };
}

/** For a monotonic function that gives whole numbers. */
function round(rounding: (x: number) => number, a: Scalar): Scalar {
  const { lo, hi } = a.whole ? a : loosened(a);
  return { ...integer(rounding(lo), rounding(hi)), nan: a.nan, negativeZero: a.negativeZero || (!a.whole && lo < 0) };
}

function extreme(pick: (x: number, y: number) => number, a: Scalar, b: Scalar): Scalar {
  const range = corners(pick, a, b);
  return { ...range, negativeZero: (a.negativeZero || b.negativeZero) && includes(range, 0) };
}

/** The low 32 bits of a value's whole part, read as signed or unsigned according to `all`. */
export function wrapped(value: Scalar, all: Scalar): Scalar {
  const { lo, hi } = round(Math.trunc, value);
  const range = value.nan ? integer(Math.min(lo, 0), Math.max(hi, 0)) : integer(lo, hi);
  return covers(all, range) ? range : all;
}

function bitwise(operator: Bitwise, left: Scalar, right: Scalar): Scalar {
  if (operator === "clz32") return integer(0, 32);
  const a = wrapped(left, operator === ">>>" ? UINT32 : INT32);
  const b = wrapped(right, INT32);
  const count = b.lo >= 0 && b.hi < 32 ? b : integer(0, 31);
  switch (operator) {
    case "&": {
      const masks = [a, b].filter(({ lo }) => lo >= 0);
      return masks.length > 0 ? integer(0, Math.min(...masks.map(({ hi }) => hi))) : INT32;
    }
    case "|":
    case "^":
      if (pointOf(b) === 0) return a;
      if (operator === "^" && pointOf(b) === -1) return integer(~a.hi, ~a.lo);
      return a.lo >= 0 && b.lo >= 0 ? integer(0, 2 ** (32 - Math.clz32(a.hi | b.hi)) - 1) : INT32;
    case "<<":
      return wrapped(
        corners((x, y) => x * 2 ** y, a, count),
        INT32,
      );
    case ">>":
    case ">>>":
      return corners((x, y) => Math.floor(x / 2 ** y), a, count);
    case "imul":
      return wrapped(multiply(a, b), INT32);
  }
}
