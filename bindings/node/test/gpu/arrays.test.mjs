import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { input } from "webcl";
import { bothModes, matrix } from "./support.mjs";

test("plain and typed arrays of every kind", () => {
  const kinds = [Array, Float32Array, Float64Array, Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array];
  const arrays = kinds.map((kind) => kind.from([3, -2, 70000.5]));
  const names = kinds.map((_, position) => `a${position}`);
  const run = bothModes(`function (${names}) { return [${names.map((name) => `${name}[this.thread.x]`)}][this.thread.y]; }`, {
    output: [3, kinds.length],
  });
  assert.deepEqual(run(...arrays), arrays.map((array) => Array.from(array, Math.fround)));
});

test("arrays of one to three dimensions, nested or flat", () => {
  const run = bothModes(
    function (line, plane, cube) {
      const { x, y, z } = this.thread;
      return line[x] + plane[y][x] + cube[z][y][x];
    },
    { output: [3, 2, 2] },
  );
  const plane = matrix(2, 3, (x, y) => 10 * y + x + 0.5);
  const cube = [100, 200].map((z) => plane.map((row) => row.map((value) => value + z)));
  const expected = cube.map((rows) => rows.map((row, y) => row.map((value, x) => value + plane[y][x] + x / 4)));
  const line = [0, 0.25, 0.5];
  assert.deepEqual(run(line, plane, cube), expected);
  assert.deepEqual(run(Float64Array.from(line), [plane[0], Float32Array.from(plane[1])], cube), expected);
  assert.deepEqual(run(input(line, [3]), input(Float32Array.from(plane.flat()), { x: 3, y: 2 }), input(cube.flat(2), [3, 2, 2])), expected);
  assert.deepEqual(run(runInNewContext("new Float32Array([0, 0.25, 0.5])"), runInNewContext(JSON.stringify(plane)), cube), expected);
});

test("a stray index reads zero, and never a neighbouring row", () => {
  const run = bothModes(
    function (plane, cube, indices) {
      const i = indices[this.thread.x];
      const row = plane[i];
      const local = [[1, 2], [3, 4]];
      return [plane[0][i] + 10 * plane[1][i], row[0] + 10 * row.length, cube[0][i][0] + 10 * cube[i][0][0], local[0][i]];
    },
    { output: [8] },
  );
  const plane = [[1, 2], [3, 4]];
  const zeros = Array(6).fill([0, 0, 0, 0]);
  const expected = [[31, 21, 11, 1], [42, 23, 13, 2], ...zeros];
  assert.deepEqual(run(plane, [plane, plane], [0, 1, 2, 3, -1, -2, 2 ** 31 - 1, -(2 ** 31)]), expected);
  assert.deepEqual(run(plane, [plane, plane], [0, 1, 2, -1, 2 ** 31, 2 ** 32, 2 ** 32 + 1, -(2 ** 32)]), expected);
  assert.deepEqual(run(plane, [plane, plane], [-0, 1, 0.5, -0.5, NaN, Infinity, -Infinity, 2 ** 32]), expected);
});

test("an index test that was needless for one call is there for the next", () => {
  const sum = bothModes(
    function (plane, count, shift) {
      let total = 0;
      for (let i = 0; i < count; i++) total += plane[this.thread.x][i + shift];
      return total;
    },
    { output: [2] },
  );
  const plane = [[1, 2, 4], [8, 16, 32]];
  assert.deepEqual(sum(plane, 3, 0), [7, 56]);
  assert.doesNotMatch(sum.onDevice.openclSource, /\?/);
  assert.deepEqual(sum(plane, 4, 0), [7, 56]);
  assert.deepEqual(sum(plane, 2, -1), [1, 8]);
  assert.deepEqual(sum([[1, 2], [8, 16]], 3, 0), [3, 24]);
});

test("short rows, holes and empty arrays read as zeros", () => {
  const run = bothModes(
    function (plane, line) {
      return plane[this.thread.y][this.thread.x] + line[this.thread.x] + line.length;
    },
    { output: [3, 3] },
  );
  const holed = [1, 2, 3];
  delete holed[1];
  assert.deepEqual(run([[5], [], holed], []), [[5, 0, 0], [0, 0, 0], [1, 0, 3]]);
});

test("a stray write to a local array is dropped", () => {
  const run = bothModes(
    function () {
      const rows = [[1, 2], [3, 4]];
      const fresh = new Array(2);
      rows[0][this.thread.x - 1] = 9;
      rows[5][0] = 9;
      fresh[this.thread.x] += 7;
      return [rows[0][0] + rows[0][1], rows[1][0], fresh[this.thread.x], fresh.length];
    },
    { output: [4] },
  );
  assert.deepEqual(run(), [[3, 3, 7, 2], [11, 3, 7, 2], [10, 3, 0, 2], [3, 3, 0, 2]]);
});

test("arrays and rows can be chosen at run time and passed to functions", () => {
  function total(row) {
    let sum = 0;
    for (const value of row) sum += value;
    return sum;
  }
  const run = bothModes(
    function (a, b) {
      return total((this.thread.x % 2 ? a : b)[this.thread.x >> 1]);
    },
    { output: [6], functions: [total] },
  );
  assert.deepEqual(run([[1, 2], [3, 4]], [Float32Array.of(0.5, 10, 20)]), [30.5, 3, 0, 7, 0, 0]);
});

test("the length of a local array can come from an argument", () => {
  const run = bothModes(
    function (length) {
      const values = new Float32Array(length).fill(0.5);
      return values.length + values[2];
    },
    { output: [1] },
  );
  assert.deepEqual([run(2), run(3), run(2)], [[2], [3.5], [2]]);
});

test("results of 2 to 4 numbers, and missing results", () => {
  const rows = bothModes(
    function (points) {
      if (this.thread.x !== 1) return points[this.thread.x];
    },
    { output: [4] },
  );
  assert.deepEqual(rows([[1, 2, 3], [4, 5, 6], [7, 8, 9]]), [[1, 2, 3], [0, 0, 0], [7, 8, 9], [0, 0, 0]]);
  assert.ok(rows.onDevice([[1, 2, 3], [4, 5, 6], [7, 8, 9]])[0] instanceof Float32Array);
});

test("indices from this.thread and loop counters are plain ints with no test left", () => {
  const run = bothModes(
    function (plane, flat, radius) {
      const { x, y } = this.thread;
      const clamp = (value, limit) => Math.min(Math.max(value, 0), limit - 1);
      let total = flat[y * this.output.x + x] + plane[Math.floor(x / 2)][(x + y) % 4];
      for (let dy = -radius; dy <= radius; dy++) total += plane[clamp(y + dy, plane.length)][x];
      if (x > 0 && y + 1 < plane.length) total += plane[y + 1][x - 1];
      return total;
    },
    { output: [4, 4] },
  );
  run(matrix(4, 4, (x, y) => x + y / 4), new Float32Array(16).fill(2), 2);
  assert.doesNotMatch(run.onDevice.openclSource, /\?|long|double|js_/);
});

test("tests for a border hold at the border alone, and clear the neighbours' indices", () => {
  const run = bothModes(
    function (line) {
      const { x } = this.thread;
      if (x === 0 || 31 === x) return -1;
      return x !== 30 && 1 !== x && x !== 7 ? line[x - 2] + line[x + 2] : -2;
    },
    { output: [32] },
  );
  const expected = Array.from({ length: 32 }, (_, x) => ([0, 31].includes(x) ? -1 : [1, 7, 30].includes(x) ? -2 : 2 * x));
  assert.deepEqual(run(Float32Array.from(expected.keys())), expected);
  assert.doesNotMatch(run.onDevice.openclSource, /\?/);
});
