// Counts the WebCL objects that are made and not released, by wrapping the public methods.

import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { GPU, WebCLCommandQueue, WebCLContext, WebCLMemoryObject, WebCLProgram } from "webcl";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

let counts;
beforeEach((t) => {
  counts = { createBuffer: 0, createProgram: 0, releaseAll: 0, enqueueReadBuffer: 0, enqueueWriteBuffer: 0 };
  const count = (prototype, method, key = method, step = 1) => {
    const original = prototype[method];
    prototype[method] = function (...args) {
      counts[key] += step;
      return original.apply(this, args);
    };
    t.after(() => (prototype[method] = original));
  };
  for (const method of ["createBuffer", "createProgram", "releaseAll"]) count(WebCLContext.prototype, method);
  for (const method of ["enqueueReadBuffer", "enqueueWriteBuffer"]) count(WebCLCommandQueue.prototype, method);
  count(WebCLMemoryObject.prototype, "release", "createBuffer", -1);
  count(WebCLProgram.prototype, "release", "createProgram", -1);
});

function increment(values, by) {
  return values[this.thread.x] + by;
}

test("repeated calls reuse one program and two buffers, and destroy releases them", async () => {
  const gpu = new GPU({ mode: "gpu" });
  const kernel = gpu.createKernel(increment, { output: [4] });
  for (let step = 0; step < 500; step++) assert.equal(kernel(new Float32Array(4), step)[3], step);
  assert.deepEqual([counts.createProgram, counts.createBuffer], [1, 2]);
  kernel.destroy();
  assert.equal(counts.createProgram, 0);
  await gpu.destroy();
  assert.equal(counts.releaseAll, 1);
});

test("arrays of ever new sizes do not pile up buffers or programs", async () => {
  const gpu = new GPU({ mode: "gpu" });
  const kernel = gpu.createKernel(increment, { output: [4] });
  for (let length = 4; length < 200; length++) kernel(new Float32Array(length), 1);
  assert.equal(counts.createProgram, 1);
  assert.ok(counts.createBuffer <= 32, `${counts.createBuffer} buffers`);
  await gpu.destroy();
});

test("a pipeline stays on the device, in two buffers if its textures are deleted", async () => {
  const gpu = new GPU({ mode: "gpu" });
  const step = gpu.createKernel(increment, { output: [4], pipeline: true });
  let texture = step(new Float32Array(4), 1);
  for (let round = 1; round < 300; round++) {
    const next = step(texture, 1);
    texture.delete();
    texture = next;
  }
  assert.deepEqual([counts.createBuffer, counts.enqueueWriteBuffer, counts.enqueueReadBuffer], [2, 1, 0]);
  assert.equal(texture.toArray()[0], 300);
  await gpu.destroy();
});

test("textures that are never deleted hold a bounded part of the device, and keep their values", async () => {
  const gpu = new GPU({ mode: "gpu" });
  const step = gpu.createKernel(increment, { output: [4], pipeline: true });
  const first = step(new Float32Array(4), 1);
  let texture = first;
  for (let round = 1; round < 2000; round++) texture = step(texture, 1);
  assert.ok(counts.createBuffer <= 1026, `${counts.createBuffer} buffers`);
  assert.deepEqual([first.toArray()[0], step(first, 1).toArray()[0], texture.toArray()[0]], [1, 2, 2000]);

  for (let round = 0; round < 100 && counts.createBuffer > 40; round++) {
    collectGarbage();
    await setImmediate();
  }
  assert.ok(counts.createBuffer <= 40, `${counts.createBuffer} buffers after collection`);
  await gpu.destroy();
});
