// Rows as values: in local arrays, in variables, and the flat arrays that have none.

import assert from "node:assert/strict";
import { test } from "node:test";
import { GPU, input } from "webcl";
import { bothModes, device, host, matrix, plain } from "./support.mjs";

const GRID = matrix(3, 2, (x, y) => 10 * y + x + 0.5);
const run = (body, width = 3) => bothModes(`function (a) { const x = this.thread.x; ${body} }`, { output: [width] })(GRID);

test("a local array can be made of rows, and have them replaced", () => {
  assert.deepEqual(run("const u = [x, 1], v = [2, 3]; u[1] += 4; const m = [u, v, a[2]]; return m[x];"), [[0, 5], [2, 3], [20.5, 21.5]]);
  assert.deepEqual(run("const m = [[1, 2], [3, 4]]; m[x] = [x, 5]; m[1][0] += 10; return [m[0][0], m[0][1], m[1][0], m[1][1]];"), [
    [0, 5, 13, 4],
    [1, 2, 11, 5],
    [1, 2, 13, 4],
  ]);
  assert.deepEqual(run("const u = [1, 2], m = [u, u]; m[1] = a[x]; const c = [m, m]; return c[1][1][0] + c[0][0].length;"), [2.5, 12.5, 22.5]);
  assert.deepEqual(run("let m = [[1, 2], [3, 4]]; for (let i = 0; i < x; i++) m = [m[1], m[0]]; return m[0];"), [[1, 2], [3, 4], [1, 2]]);
});

test("a variable can hold a whole array on one path and a row on another", () => {
  assert.deepEqual(run("let best = [0, 7]; for (let i = 0; i < x; i++) if (a[i][0] > best[0]) best = a[i]; return best;"), [[0, 7], [0.5, 1.5], [10.5, 11.5]]);
  assert.deepEqual(run("const c = [[[1, 2, 3]], [[4, 5, 6]]]; const r = x === 0 ? [9] : x === 1 ? a[x] : c[1][0]; return r[0] + r.length;"), [10, 12.5, 7]);
});

test("what could tell a copied row from a shared one runs in JavaScript", async () => {
  const gpu = new GPU();
  for (const [body, expected, reason] of [
    ["const u = [1, 2], m = [u, u]; u[0] = 9; return m[1][0];", 9, /held in two places/],
    ["const u = [1, 2], m = [u, u]; m[0][0] = 9; return m[1][0];", 9, /held in two places/],
    ["const u = [[1, 2]], m = [u, u]; u[0] = [9, 9]; return m[1][0][0];", 9, /held in two places/],
    ["const m = [[1, 2]], r = (m[0] = [3, 4]); r[0] = 9; return m[0][0];", 9, /held in two places/],
    ["const u = [1, 2], m = [[0, 0]]; for (let i = 0; i < 2; i++) { u[0] += 4; if (!i) m[0] = u; } return m[0][0];", 9, /held in two places/],
    ["const m = [[9, 2], [3, 4]], old = m[0]; m[0] = m[1]; return old[0];", 9, /may have been replaced/],
    ["const m = [a[0], a[this.thread.x + 3]]; return m[1].length;", 0, /may be a stray one/],
    ["const m = [[1, 2]]; m[0] = [7, 8, 9]; return m[0][2];", 9, /replaced by one of its shape/],
  ]) {
    const kernel = gpu.createKernel(`function (a) { ${body} }`, { output: [1] });
    assert.equal(kernel(GRID)[0], expected, body);
    assert.match(kernel.fallbackReason ?? body, reason);
  }
  await gpu.destroy();
});

test("an input or a texture has as many dimensions as the kernel gives it subscripts", () => {
  const cube = input(Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8), [2, 2, 2]);
  const texture = device.createKernel("function (a) { return a[this.thread.z][this.thread.y][this.thread.x]; }", { output: [2, 2, 2], pipeline: true })(cube);
  for (const [body, expected] of [
    ["return a[x + 3];", [4, 5, 6]],
    ["const at = (array, i) => array[i]; let sum = 0; for (let i = x; i < a.length; i++) sum += at(a, i); return sum;", [36, 35, 33]],
    ["const row = a[x + 1]; return row[1];", [4, 6, 8]],
    ["const m = [a[0], a[1]]; return m[x][1][0];", [3, 7, 0]],
    ["let t = a[x]; const s = 2 * t; t = [7, 20]; return s + t[1];", [22, 24, 26]],
    ["a = a[x]; return 2 * a;", [2, 4, 6]],
    ["let row = [0, 0], sum = 0; for (let i = 0; i <= x; i++) { sum += row[1]; row = a[i]; } return sum;", [0, 2, 6]],
    ["const m = [[0, 0]]; m[0] = a[x]; return m[0][1];", [2, 4, 6]],
    ["return a.length;", [2, 2, 2]],
  ]) {
    const both = bothModes(`function (a) { const x = this.thread.x; ${body} }`, { output: [3] });
    assert.deepEqual([both(cube), both(texture)], [expected, expected], body);
  }
  const scale = 2;
  assert.throws(() => host.createKernel((a) => a[0] * scale)(cube), /a row of an array is used as a number/);
  assert.equal(host.createKernel((a) => a[1][1][0] * scale)(cube)[0], 14);
  const line = host.createKernel("function (a) { return a[this.thread.y][this.thread.x]; }", { output: [2, 2] });
  assert.deepEqual(plain(line(input([1, 2], [2]))), [[1, 2], [0, 0]]);
});

test("a column that gets one subscript is its numbers", () => {
  const column = [Float32Array.of(3), [4]];
  assert.deepEqual(bothModes("function (a) { return a[this.thread.x] + 1; }", { output: [2] })(column), [4, 5]);
  assert.deepEqual(bothModes("function (a) { return a[this.thread.x][0] + 1; }", { output: [2] })(column), [4, 5]);
});
