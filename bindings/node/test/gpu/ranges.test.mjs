// The translator picks types and drops index tests by ranges, so a range must hold every real value.

import assert from "node:assert/strict";
import { test } from "node:test";
import { exactly, join } from "../../dist/gpu/analyse/numbers.js";
import { resultOf } from "../../dist/gpu/analyse/operators.js";
import { seededRandom } from "./generator.mjs";

const OPERATIONS = {
  negate: (a) => -a,
  "floor/": (a, b) => Math.floor(a / b),
  "ceil/": (a, b) => Math.ceil(a / b),
  "trunc/": (a, b) => Math.trunc(a / b),
};
for (const operator of ["+", "-", "*", "/", "%", "**", "&", "|", "^", "<<", ">>", ">>>"]) {
  OPERATIONS[operator] = new Function("a", "b", `return a ${operator} b;`);
}
for (const name of ["abs", "sign", "floor", "ceil", "trunc", "round", "min", "max", "imul", "clz32"]) {
  OPERATIONS[name] = Math[name];
}

const WHOLE = [0, 1, 2, 3, 4, 7, 31, 32, 33, 255, 2 ** 24 + 1, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1, 2 ** 32, 2 ** 53 - 1];
const OTHER = [0.5, 0.1, 1.5, 0.99999999, 1e-40, 1e-320, 1e38, 1e300, Infinity, NaN];

for (const [operator, operate] of Object.entries(OPERATIONS)) {
  test(`the range of ${operator} holds what JavaScript computes`, () => {
    const random = seededRandom(operator.length);
    const pick = (choices) => choices[Math.floor(random() * choices.length)];
    const operand = () => {
      const pool = random() < 0.7 ? WHOLE : [...WHOLE, ...OTHER];
      const signs = pick([[1], [1], [-1], [1, -1]]);
      const values = Array.from({ length: pick([1, 2, 4]) }, () => pick(signs) * pick(pool));
      return [values, values.map(exactly).reduce(join)];
    };
    for (let round = 0; round < 4000; round++) {
      const [[lefts, a], [rights, b]] = [operand(), operand()];
      const range = resultOf(operator, [a, b]);
      for (const [left, right] of lefts.flatMap((x) => rights.map((y) => [x, y]))) {
        const value = operate(left, right);
        const holds = Number.isNaN(value)
          ? range.nan
          : value >= range.lo &&
            value <= range.hi &&
            (!range.whole || Math.floor(value) === value) &&
            (range.negativeZero || !Object.is(value, -0));
        if (!holds) assert.fail(`${operator} of ${left} and ${right} is ${value}: ${JSON.stringify({ a, b, range })}`);
      }
    }
  });
}
