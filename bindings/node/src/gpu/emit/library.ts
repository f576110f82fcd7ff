/** OpenCL C functions for the operations whose JavaScript meaning no built-in has. */

import type { NumberType } from "./code";

/** The result type, the parameters and the body, for operands of type `T`. */
type Definition = (T: NumberType) => [result: string, parameters: string, ...body: string[]];

const bits = (T: NumberType): string => (T === "float" ? "int" : "long");

/** PoCL 3.1 miscompiles its rounding functions when their argument folds to NaN or is out of range. */
const rounded = (name: string): string => `fabs(a) < 0x1p52f ? ${name}(a) : a`;
const NEAREST = "n = fabs(x) < 0x1p23f ? rint(x) : x";

const LIBRARY = {
  floor: (T) => [T, `${T} a`, `return ${rounded("floor")};`],
  ceil: (T) => [T, `${T} a`, `return ${rounded("ceil")};`],
  trunc: (T) => [T, `${T} a`, `return ${rounded("trunc")};`],
  /** Devices may divide floats inexactly, and 6 / 3 must be 2. */
  quotient: (T) => [T, `${T} a, ${T} b`, `${T} x = a / b, ${NEAREST};`, "return n * b == a ? n : x;"],
  root: (T) => [T, `${T} a`, `${T} x = sqrt(a), ${NEAREST};`, "return n * n == a ? n : x;"],
  floor_divide: (T) => [T, `${T} a, ${T} b`, "return a / b - (a % b != 0 && (a < 0) != (b < 0));"],
  ceil_divide: (T) => [T, `${T} a, ${T} b`, "return a / b + (a % b != 0 && (a < 0) == (b < 0));"],
  /** For whole numbers; `fmod` takes time in proportion to the quotient's exponent. */
  remainder: (T) => [
    T,
    `${T} a, ${T} b`,
    "if (fabs(a) < 0x1p63f && fabs(b) < 0x1p63f && b != 0)",
    `  return copysign((${T})((long)a % (long)b), a);`,
    "return fmod(a, b);",
  ],
  whole_power: (T) => [
    T,
    `${T} base, long exponent`,
    `${T} result = 1;`,
    "for (; exponent > 0; exponent >>= 1, base *= base)",
    "  if (exponent & 1) result *= base;",
    "return result;",
  ],
  square: (T) => [T, `${T} a`, "return a * a;"],
  pow: (T) => [T, `${T} a, ${T} b`, `return fabs(a) == 1 && !isfinite(b) ? (${T})NAN : pow(a, b);`],
  min: (T) => [
    T,
    `${T} a, ${T} b`,
    `return a == b ? as_${T}(as_${bits(T)}(a) | as_${bits(T)}(b)) : a < b || a != a ? a : b;`,
  ],
  max: (T) => [
    T,
    `${T} a, ${T} b`,
    `return a == b ? as_${T}(as_${bits(T)}(a) & as_${bits(T)}(b)) : a > b || a != a ? a : b;`,
  ],
  round: (T) => [T, `${T} a`, `${T} n = ${rounded("floor")};`, "return copysign(a - n >= 0.5f ? n + 1 : n, a);"],
  sign: (T) => [T, `${T} a`, "return a > 0 ? 1 : a < 0 ? -1 : a;"],
  to_int32: (T) => [
    "int",
    `${T} a`,
    `if (!(fabs(a) < 0x1p63f)) a = isfinite(a) ? fmod(a, (${T})0x1p32f) : 0;`,
    "return as_int((uint)(long)a);",
  ],
  subscript: (T) => [
    "int",
    `${T} a`,
    `return a >= 0 && a < ${T === "long" ? "0x80000000L" : "0x1p31f && a == trunc(a)"} ? (int)a : -1;`,
  ],
  to_channel: (T) => ["uchar", `${T} a`, "return (uchar)(int)((a > 0 ? a < 1 ? a : 1 : 0) * 255 + 0.5f);"],
  /** The nearest `float` to `a / 255`, which a device's division need not give. The first product is exact. */
  from_channel: (T) => [T, `${T} a`, "return a * 0x1.01p-8f + a * 0x1.010102p-24f;"],
  /** A bijective mix of 32 bits; the multipliers are the fractions of the roots of 2 and 3. */
  scramble: () => [
    "uint",
    "uint a",
    "a = (a ^ a >> 16) * 0x6a09e667u;",
    "a = (a ^ a >> 15) * 0xbb67ae85u;",
    "return a ^ a >> 16;",
  ],
} satisfies Record<string, Definition>;

export type LibraryFunction = keyof typeof LIBRARY;

export function libraryName(name: LibraryFunction, type: NumberType): string {
  return `js_${name}_${type}`;
}

export function librarySource(name: LibraryFunction, type: NumberType): string {
  const [result, parameters, ...body] = LIBRARY[name](type);
  return `${result} ${libraryName(name, type)}(${parameters}) {\n  ${body.join("\n  ")}\n}`;
}
