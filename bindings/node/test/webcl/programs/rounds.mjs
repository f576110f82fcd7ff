// Creates, launches and releases, in a loop that never yields: node --expose-gc rounds.mjs ROUNDS
// Prints the bytes in use after each tenth of the rounds.

import assert from "node:assert/strict";
import { webcl, WebCL, WebCLEvent } from "webcl";
import { FILL } from "../helpers.mjs";

const rounds = Number(process.argv[2]);
const context = webcl.createContext();
const queue = context.createCommandQueue();
const program = context.createProgram(FILL);
program.build();
const result = new Int32Array(4);

function run(count) {
  for (let round = 0; round < count; round++) {
    const buffer = context.createBuffer(WebCL.MEM_READ_WRITE, result.byteLength);
    const kernel = program.createKernel("fill");
    const event = new WebCLEvent();
    kernel.setArg(0, buffer);
    kernel.setArg(1, Int32Array.of(round));
    queue.enqueueNDRangeKernel(kernel, 1, null, [result.length], null, null, event);
    queue.enqueueReadBuffer(buffer, false, 0, result.byteLength, result, [event]);
    for (const object of [event, kernel, buffer]) object.release();
    if (round % 20 === 19) {
      queue.finish();
      assert.equal(result[3], round);
    }
    // Garbage that merely awaits the collector would hide a small leak. Finalizers still cannot run.
    if (round % 2000 === 0) globalThis.gc();
  }
  globalThis.gc();
  return process.memoryUsage();
}

// The engine's compiler and the allocator take this long to settle.
run(10_000);
const usage = Array.from({ length: 10 }, () => run(rounds / 10));
console.log(JSON.stringify({ heap: usage.map((at) => at.heapUsed), resident: usage.map((at) => at.rss) }));
