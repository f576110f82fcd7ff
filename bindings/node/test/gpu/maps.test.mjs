// Kernels with several outputs, and kernels that are combined.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { alias, Texture } from "webcl";
import { device, host, plain } from "./support.mjs";

const add = (a, b) => a + b;

function pair(value) {
  return [value, -value];
}

const plainEntries = (object) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, plain(value)]));

for (const [mode, gpu] of Object.entries({ gpu: device, cpu: host })) {
  describe(`in mode ${mode}`, () => {
    test("a map gives each function's last value, or zero if it was not called", () => {
      const kernel = gpu.createKernelMap({ sum: add, both: pair }, function (values) {
        let total = 0;
        for (let i = 0; i < this.thread.x; i++) total = add(total, values[i]);
        return total > 1 ? pair(total)[1] : 7;
      });
      const expected = { sum: [0, 1, 3], both: [[0, 0], [0, 0], [3, -3]], result: [7, 7, -3] };
      assert.deepEqual(plainEntries(kernel.setOutput([3])([1, 2])), expected);
      assert.equal(kernel.mode, mode);
    });

    test("a map of an array has positions for keys, and a pipeline gives textures", () => {
      const settings = { output: [2, 1], pipeline: true, functions: ["function outer(x) { return plus(x, 10); }"] };
      const kernel = gpu.createKernelMap([add, alias("plus", add)], "function () { return outer(add(this.thread.x, 1)) * 2; }", settings);
      const { 0: first, 1: second, result } = kernel();
      first.delete();
      assert.deepEqual(plain([second.toArray(), result.toArray()]), [[[11, 12]], [[22, 24]]]);
      assert.equal(kernel.mode, mode);
    });

    test("a function without a name is called by its key", () => {
      const kernel = gpu.createKernelMap({ half: "function (x) { return x / 2; }" }, "function () { return half(5) + 1; }", { output: [1] });
      assert.deepEqual(plainEntries(kernel()), { half: [2.5], result: [3.5] });
    });

    test("combined kernels pass textures, and are as before afterwards", () => {
      const plus = gpu.createKernel("function (a, b) { return a[this.thread.x] + b[this.thread.x]; }", { output: [2] });
      const times = gpu.createKernel("function (a, b) { return a[this.thread.x] * b[this.thread.x]; }", { output: [2] });
      const combined = gpu.combineKernels(plus, times, (a, b, c) => {
        const sum = plus(a, b);
        assert.ok(sum instanceof Texture);
        return times(sum, c);
      });
      assert.deepEqual(combined([1, 2], [3, 4], [5, 6]), Float32Array.of(20, 36));
      assert.throws(() => combined([1, 2]), /is missing/);
      assert.deepEqual(plus([1, 2], [3, 4]), Float32Array.of(4, 6));

      const last = gpu.createKernelMap({ add }, "function (a) { this.color(1, 0, 0); add(a[1], 1); }", { output: [1, 1], graphical: true });
      assert.deepEqual(plainEntries(gpu.combineKernels(plus, last, () => last(plus([1, 2], [3, 4])))()), { add: [[7]], result: undefined });
    });
  });
}

test("a map that could lose values is refused", () => {
  const outside = 2;
  const kernel = host.createKernelMap({ add }, () => add(outside, 1));
  assert.throws(kernel, /`outside` is not visible in a kernel map/);
  const helper = (value) => add(value, 1);
  assert.throws(host.createKernelMap({ add }, () => helper(1)), /`helper` is not visible in a kernel map/);
  assert.throws(() => host.createKernelMap({ a: add, b: add }, () => 1), /two functions .* called `add`/);
  assert.throws(() => host.createKernelMap({ result: add }, () => 1), /the kernel's own/);
  assert.throws(() => host.createKernelMap(add, () => 1), /an object or an array of functions, not a function/);
  assert.throws(() => host.combineKernels(add, add), /takes kernels/);
});
