// Each feature runs on the device, in JavaScript mode, and as a plain call; all three must agree.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bothModes, compareWithEngine, pairs } from "./support.mjs";

const SMALL_INTEGERS = [0, 1, -1, 2, 3, -3, 6, 7, -8, 31, 33];
const LARGE_INTEGERS = [0, 1, -1, 7, 32, 2 ** 24 + 1, 2 ** 31 - 1, -(2 ** 31), 2 ** 32 - 1, 2 ** 32 + 5, -(2 ** 53) + 1];
const DOUBLES = [0, -0, 1, -1, 0.5, -0.5, 2.5, -2.5, 0.49999999999999994, 7.3, 2 ** 31, -5e9 - 0.5, 1e20, 1e300, Infinity, -Infinity, NaN];

const OPERATORS = {};
["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>", "<", "<=", ">", ">=", "==", "!=", "===", "!==", "&&", "||"].forEach(
  (operator, position) => (OPERATORS[`binary${position}`] = new Function("a", "b", `return a ${operator} b;`)),
);
for (const name of ["abs", "sign", "floor", "ceil", "round", "trunc", "fround", "clz32", "imul", "min", "max"]) {
  OPERATORS[name] = new Function("a", "b", `return Math.${name}(a, b);`);
}
Object.assign(OPERATORS, {
  negate: (a) => -a,
  invert: (a) => ~a,
  not: (a) => !a,
  classify: (a) => isNaN(a) + 2 * isFinite(a) + 4 * Number.isNaN(a) + 8 * Number.isFinite(a) + 16 * Number.isInteger(a),
  classifyOthers: (a) => isNaN(undefined) + 2 * Number.isNaN(undefined) + 4 * isFinite(a > 0) + 8 * Number.isInteger(a > 0),
  coalesce(a, b) {
    let unset = undefined;
    unset ??= a;
    return unset ?? b;
  },
  floorQuotient: (a, b) => Math.floor(a / b),
  ceilQuotient: (a, b) => Math.ceil(a / b),
  truncatedQuotient: (a, b) => (a / b) | 0,
  floorByConstant: (a) => Math.floor(a / 3) + Math.floor(a / -4) + Math.ceil(a / 5) + ~~(a / 2),
  remainderByConstant: (a) => a % 3,
  signOfZero: (a, b) => 1 / (a * b),
  signOfZeroInVariable(a) {
    const negated = -a;
    return 1 / negated;
  },
});

test("operators on small integers", () => compareWithEngine(OPERATORS, pairs(SMALL_INTEGERS)));
test("operators on large integers", () => compareWithEngine(OPERATORS, pairs(LARGE_INTEGERS), { precision: "double" }));
test("operators on doubles", () => compareWithEngine(OPERATORS, pairs(DOUBLES), { precision: "double" }));
test("operators on floats", () => {
  const floats = DOUBLES.filter((value) => Object.is(value, Math.fround(value)) && value !== 2 ** 31);
  compareWithEngine(OPERATORS, pairs(floats));
});

test("every function and constant of Math", () => {
  const cases = { power: (a, b) => a ** b, many: (a, b) => Math.max(a, b, 1) + Math.min(a) + Math.hypot(a, b, 2), none: () => Math.min() };
  for (const name of Object.getOwnPropertyNames(Math)) {
    if (name === "random" || name === "f16round" || name === "sumPrecise") continue;
    cases[name] = new Function("a", "b", `return Math.${name}${typeof Math[name] === "function" ? "(a, b)" : ""};`);
  }
  compareWithEngine(cases, pairs([0, 1, -1, 0.25, -0.75, 2, 9.5, Infinity, NaN]), { tolerance: 1e-5 });
});

test("Math.random is uniform, and differs between threads, draws and calls", () => {
  const { onDevice } = bothModes(() => [Math.random(), Math.random()], { output: [4096] });
  const values = [...onDevice(), ...onDevice()].flatMap((pair) => [...pair]);
  assert.equal(onDevice.mode, "gpu");
  assert.ok(values.every((value) => value >= 0 && value < 1));
  assert.ok(new Set(values).size > values.length * 0.99);
  for (let tenth = 0; tenth < 10; tenth++) {
    const share = values.filter((value) => Math.floor(value * 10) === tenth).length / values.length;
    assert.ok(Math.abs(share - 0.1) < 0.02, `${share} of the values are in tenth ${tenth}`);
  }
});

test("whole numbers stay exact in single precision", () => {
  const cases = {
    congruential(a) {
      let state = a + 12345;
      for (let i = 0; i < 20; i++) state = (state * 1103515245 + 12345) % 2147483648;
      return state % 1000;
    },
    xorshift(a) {
      let state = a + 99;
      for (let i = 0; i < 20; i++) {
        state ^= state << 13;
        state ^= state >>> 17;
        state ^= state << 5;
      }
      return (state >>> 0) % 1000;
    },
    factorial(a) {
      let product = 1;
      for (let i = 2; i <= a; i++) product *= i;
      return product;
    },
    collatz(a) {
      let steps = 0;
      for (let n = 77031 + a; n !== 1; steps++) n = n % 2 === 0 ? n / 2 : 3 * n + 1;
      return steps;
    },
    beyondInt: (a) => (a * 2147483647 + 5) % 1009,
    power: (a) => 3 ** Math.abs(a) % 1000,
    root: (a) => Math.floor(Math.sqrt(a * a)),
  };
  compareWithEngine(cases, SMALL_INTEGERS.map((a) => [a]));
});

test("statements, scopes and order of evaluation", () => {
  /* eslint-disable no-redeclare, no-fallthrough, eqeqeq -- these are under test */
  const cases = {
    hoisting(a) {
      var sum = 0;
      for (var i = 0; i < 10; i++) for (var i = 0; i < 20; i++) sum++;
      if (a > 0) var late = 5;
      return sum + i + late;
    },
    shadowing(a) {
      let value = a;
      {
        const value = 0.5;
        a += value;
      }
      value *= 2;
      return a + value;
    },
    reuse(a, b) {
      let value = a > b;
      value = value ? [a, b] : [b, a];
      value = value[0] / 4;
      return value;
    },
    order: (a, b) => a++ * 100 + a + (a = b) * (b += 2) - --b,
    shortCircuit(a, b) {
      const first = a > 0 && b++ > 0;
      const second = a < 0 || (b *= 3);
      return first + second + b;
    },
    compound(a, b) {
      a += 3, a *= b, a -= 1, a %= 7, a <<= 2, a >>= 1, a |= 8, a &= 29, a ^= 5, a **= 2, a /= 2;
      b ||= 9, b &&= b + 1, b >>>= 28;
      return a + b;
    },
    ladder(a, b) {
      if (a > b) return 1;
      else if (a === b) return 2;
      return a < 0 ? (b < 0 ? 3 : 4) : 5;
    },
    switches(a, b) {
      let total = 0;
      for (let i = 0; i < 3; i++) {
        switch (a + i) {
          case 0:
            total += 1;
          case 1:
            total += 10;
            break;
          default:
            total += 100;
          case b:
            total += 1000;
            continue;
          case 7:
            return -total;
        }
        total *= 2;
      }
      return total;
    },
    switchOnTruth(a) {
      switch (true) {
        case a < 0:
          return 1;
        case a < 5:
          return 2;
      }
      return 3;
    },
    labels(a, b) {
      let count = 0;
      outer: for (let i = 0; i < 6; i++) {
        for (let j = 0; j < 6; j++) {
          if (j === a) continue outer;
          if (i === b) break outer;
          block: {
            if (j & 1) break block;
            count += 10;
          }
          count++;
        }
      }
      return count;
    },
    loops(a, b) {
      let count = 0;
      do {
        if (++count === 2) continue;
        a--;
      } while (a > 0);
      while (true) if (++b > 40) break;
      for (let t = 0; t < 1; t += 0.25) count += t;
      return count + b;
    },
    neverEvaluated: (a, b) => +(a === undefined && b > 0) + +(a !== undefined || b > 0),
    equality: (a) => (a > 0 === 1) + 2 * (a > 0 == 1) + 4 * (a === undefined),
    destructuring(a, b) {
      [a, b] = [b, a + 0.5];
      const { abs, PI: pi } = Math;
      const [[first], [, last]] = [
        [a, 1],
        [2, b],
      ];
      return abs(first) + last + Math.floor(pi);
    },
  };
  /* eslint-enable */
  compareWithEngine(cases, pairs(SMALL_INTEGERS));
});

test("nested functions", () => {
  const cases = {
    hoisted(a) {
      return twice(twice(a)) + twice(0.25);
      function twice(value) {
        return value * 2;
      }
    },
    closure(a, b) {
      let calls = 0;
      const bump = () => (calls += a);
      return calls + bump() + bump() * b + calls;
    },
    earlyReturn(a, b) {
      function find(target) {
        for (let i = 0; i < 8; i++) for (let j = 0; j < 8; j++) if (i * j === target) return i * 10 + j;
        return -1;
      }
      return find(a) + 100 * find(b);
    },
    defaults(a) {
      const scale = (value, by = 3, extra) => value * by + (extra === undefined ? 0 : extra);
      return scale(a) + scale(a, 2, 1);
    },
    higherOrder(a) {
      const apply = (f, value) => f(f(value));
      return apply((value) => value + a, 1) + apply(Math.abs, a);
    },
    immediate: (a) =>
      (function (value) {
        value++;
        return value;
      })(a) + a,
  };
  compareWithEngine(cases, pairs(SMALL_INTEGERS));
});

test("local arrays are references, as in JavaScript", () => {
  const cases = {
    sort(a, b) {
      const values = [a, b, 4, a - b, 0.5];
      for (let i = 1; i < values.length; i++) {
        for (let j = i; j > 0 && values[j] < values[j - 1]; j--) [values[j], values[j - 1]] = [values[j - 1], values[j]];
      }
      return values[1] * 100 + values[3];
    },
    alias(a, b) {
      const [first, second] = [[1, 2], [3, 4]];
      const chosen = a > b ? first : second;
      const bump = (array) => array[0]++;
      bump(chosen);
      return first[0] * 10 + second[0];
    },
    swap(a) {
      let row = new Array(6).fill(1);
      let next = Array(6).fill(1);
      for (let step = 0; step < (a & 7); step++) {
        for (let i = 1; i < 6; i++) next[i] = row[i] + row[i - 1];
        const old = row;
        row = next;
        next = old;
      }
      return row[5] + next[5];
    },
    olderArraysSurvive(a, b) {
      let best = [0, 0];
      let previous = best;
      let total = 0;
      for (let i = 0; i < 8; i++) {
        const current = [i, i * a];
        if (i === b) best = current;
        previous[1] += 1;
        total += previous[0] + best[1];
        previous = current;
      }
      return total;
    },
    vectors(a, b) {
      function add(u, v) {
        const sum = [0, 0];
        for (let i = 0; i < 2; i++) sum[i] = u[i] + v[1 - i];
        return sum;
      }
      let z = [a, b];
      for (let i = 0; i < 4; i++) z = add(z, add(z, [1, 2]));
      return z[0] - z[1];
    },
    typed(a, b) {
      const bytes = new Int8Array(2);
      const words = new Uint32Array([a, b]);
      bytes[0] = a * 50.5;
      let total = bytes[0] + bytes[1];
      for (const word of words) total += word % 1000;
      return total;
    },
    table: (a) => [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37][Math.abs(a) % 12],
  };
  compareWithEngine(cases, pairs(SMALL_INTEGERS));
});

test("no loop is cut short", () => {
  const count = bothModes(
    function (limit) {
      let steps = 0;
      while (steps < limit) steps++;
      return steps - limit + 7;
    },
    { output: [1], loopMaxIterations: 10 },
  );
  assert.deepEqual(count(2 ** 24 + 3), [7]);
});

test("minified functions", () => {
  const source =
    "function(t,r){for(var n,{thread:{x:e}}=this,o=0,a=!1,h=0;h<t.length;h++)(n=t[h])>e?(o+=n,a=!0):n&&o--," +
    "a||(o*=2);return n=function(t){return void 0===t?1/0:t/2}(o),r?(0,helpers.s)(n,1e3):.5}";
  const run = bothModes(source, { output: [3], functions: [{ name: "s", source: "(t,r)=>t+r" }] });
  assert.deepEqual(run([1, 0, 3, 2], true), [1003, 1000.5, 999]);
  assert.deepEqual(run([1, 0, 3, 2], false), [0.5, 0.5, 0.5]);
});

test("this.thread, this.output and this.dimensions, in nested and added functions too", () => {
  function depth() {
    return this.thread.z * 100;
  }
  const run = bothModes(
    function () {
      const self = this;
      function row() {
        return this.thread.y * 10;
      }
      return [depth() + row() + self.thread.x, this.output.x + this.dimensions.y * 10 + this.output.z * 100];
    },
    { output: [2, 3, 4], functions: [depth] },
  );
  assert.deepEqual(run()[3][2][1], [321, 432]);
});

test("names and constants never become OpenCL text", () => {
  const hostile = "x); } kernel void evil(global int *p) { p[0] = (1";
  const source = `function (global, $, résumé, get_global_id) {
    const float = global + $, position = résumé, result = get_global_id, ${"n".repeat(300)} = 1, v0_x = 2;
    return float + position + result + ${"n".repeat(300)} + v0_x + this.constants[${JSON.stringify(hostile)}] + kernel(1);
  }`;
  const run = bothModes(source, {
    output: [1],
    constants: { [hostile]: 0.5, unused: "*/ #include <x>" },
    functions: [{ name: "kernel", source: "(half) => half" }],
  });
  assert.deepEqual(run(1, 2, 3, 4), [14.5]);
  assert.doesNotMatch(run.onDevice.openclSource, /void evil|include|é|\$/);
});
