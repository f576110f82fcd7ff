// The same programs on gpu.js from npm, in its CPU mode, and on both of ours.

import assert from "node:assert/strict";
import { test } from "node:test";
import theirs from "gpu.js";
import * as ours from "webcl";
import { assertSame, matrix } from "./support.mjs";

const [A, B] = [matrix(8, 8, (x, y) => Math.sin(x + 3 * y)), matrix(8, 8, (x, y) => Math.cos(x * y))];

const PROGRAMS = {
  "a matrix product with constants": (gpu) =>
    gpu.createKernel(
      function (a, b) {
        let sum = 0;
        for (let i = 0; i < this.constants.size; i++) sum += a[this.thread.y][i] * b[i][this.thread.x];
        return sum;
      },
      { output: [8, 8], constants: { size: 8 } },
    )(A, B),

  "operators, Math and switch in three dimensions": (gpu) =>
    gpu
      .createKernel(function (scale) {
        const n = this.thread.x - 2 * this.thread.y + this.output.z;
        switch (this.thread.z) {
          case 0:
            return (n % 3) + n / 4;
          case 1:
            return ((n << 3) ^ (n >> 1)) & 255;
          default:
            return n > 0 && n !== 2 ? Math.pow(n, scale) + Math.atan2(n, 2) : Math.round(n * scale);
        }
      })
      .setOutput([5, 4, 3])(1.5),

  "added and nested functions, and arrays as results": (gpu) => {
    function mix(a, b) {
      return a * 0.25 + b * 0.75;
    }
    gpu.addFunction(mix);
    return gpu.createKernel(
      function (a) {
        function square(value) {
          return value * value;
        }
        const value = a[this.thread.y][this.thread.x];
        return [square(value), mix(value, 2), this.thread.x];
      },
      { output: { x: 3, y: 2 } },
    )(A);
  },

  "input() and a pipeline": (gpu, { input }) => {
    const transpose = gpu.createKernel(function (a) {
      return a[this.thread.x][this.thread.y];
    });
    const shift = gpu.createKernel(function (a) {
      return a[this.thread.y][this.thread.x] + this.constants.by[this.thread.x];
    });
    const texture = transpose.setOutput([2, 3]).setPipeline(true)(input(Float32Array.of(1, 2, 3, 4, 5, 6), [3, 2]));
    return shift.setOutput([2, 3]).setConstants({ by: [0.5, 10] })(texture);
  },
};

/** The classes of a result and of its first rows. */
function classes(value) {
  return typeof value === "object" ? [value.constructor, ...classes(value[0])] : [];
}

for (const [name, program] of Object.entries(PROGRAMS)) {
  test(`as gpu.js: ${name}`, async () => {
    const expected = program(new theirs.GPU({ mode: "cpu" }), theirs);
    for (const mode of ["gpu", "cpu"]) {
      const gpu = new ours.GPU({ mode });
      const actual = program(gpu, ours);
      assertSame(actual, expected, mode === "gpu" ? 1e-5 : 0);
      assert.deepEqual(classes(actual), classes(expected));
      await gpu.destroy();
    }
  });
}
