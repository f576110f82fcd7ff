// In single precision, what a subscript or a step is computed from is still what JavaScript computes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bothModes } from "./support.mjs";

const run = (body, ...args) => bothModes(`function (a, b) { const x = this.thread.x; ${body} }`, { output: [3] })(...args);

test("a subscript above 2^24 from a Float32Array", () => {
  const bytes = new Uint8Array(2 ** 24 + 4096);
  bytes.set([7, 8, 9], 2 ** 24);
  for (const body of ["return a[b[0] * 4096 + x];", "const at = [0], same = at; same[0] = b[0] * 4096 + x; return a[at[0]];"]) {
    assert.deepEqual(run(body, bytes, Float32Array.of(4096)), [7, 8, 9]);
  }
});

test("a quotient that is rounded later", () => {
  assert.deepEqual(run("const q = (a + x) / b; return Math.floor(q) - 6666660;", 20_000_002, 3), [7, 7, 8]);
  assert.deepEqual(run("const q = (a + x) / b; return (q | 0) & 3;", 60_000_002, 3), [0, 1, 1]);
});

test("fractions in arguments and plain arrays, remainders and Math's functions", () => {
  assert.deepEqual(run("return Math.floor(a[x] * 10) + Math.ceil(b * 100);", [0.7, 0.1, 0.29999999999], 0.07), [15, 9, 10]);
  assert.deepEqual(run("return (a[0] * 4097 + x) % 2;", Float32Array.of(4097), 0), [1, 0, 1]);
  assert.deepEqual(run("return Math.floor(Math.log2(a + x));", 2 ** 24 - 2, 0), [23, 23, 24]);
});

test("a test or a difference agrees with the step beside it", () => {
  assert.deepEqual(run("const t = b * 10, i = Math.floor(t); return t >= 7 ? a[i - 7] : -1;", [5, 6], 0.7 - 1e-9), [-1, -1, -1]);
  assert.deepEqual(run("let s = 0; for (let t = 0; t < 1; t += 0.1) s += a[Math.floor(t * 10)] * x; return s;", [0, 0, 0, 0, 0, 0, 0, 1, 2, 4], 0), [0, 10, 20]);
  assert.deepEqual(run("const t = (x + 1) * a; return t - Math.floor(t);", 123456789.25, 0), [0.25, 0.5, 0.75]);
});

test("the rest stays in single precision", () => {
  const both = bothModes("function (a, b) { return Math.sin(a[Math.floor(b * this.thread.x)]); }", { output: [2], tolerance: 1e-6 });
  both([0.1, 0.2], 1.5);
  assert.match(both.onDevice.openclSource, /global const float \* in_v0_a/);
  assert.match(both.onDevice.openclSource, /double in_v1_b/);
});
