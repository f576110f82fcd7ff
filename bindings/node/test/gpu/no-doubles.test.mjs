// A device without KHR_fp64, made by refusing to enable it. The validator then rejects any `double`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { WebCLDevice } from "webcl";
import { compareWithEngine, device } from "./support.mjs";

WebCLDevice.prototype.enableExtension = () => false;

test("double precision falls back, and says why", () => {
  const kernel = device.createKernel((value) => value / 3, { output: [1], precision: "double" });
  assert.deepEqual(kernel(1), Float64Array.of(1 / 3));
  assert.equal(kernel.mode, "cpu");
  assert.match(kernel.fallbackReason, /KHR_fp64/);
});

test("whole numbers below 2^53 are still exact, and the rest are floats", () => {
  const cases = {
    hash: (a) => ((a * 2147483647 + 12345) % 4294967291) % 1000,
    floored: (a) => (Math.floor(a * 0.75) % a) | 0,
    doubling(a) {
      let product = 1;
      for (let i = 0; i < a; i++) product *= 2;
      return product;
    },
  };
  compareWithEngine(cases, [[0], [1], [-5], [100]]);
});
