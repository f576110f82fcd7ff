// Drops objects without releasing them: node --expose-gc forgetful.mjs

import { setTimeout } from "node:timers/promises";
import { webcl, WebCL } from "webcl";
import { FILL } from "../helpers.mjs";

const MEGABYTE = 1 << 20;
const context = webcl.createContext();
const queue = context.createCommandQueue();

function makeKernel(target) {
  const program = context.createProgram(FILL);
  program.build();
  const kernel = program.createKernel("fill");
  kernel.setArg(0, target.createSubBuffer(WebCL.MEM_READ_WRITE, 0, 4));
  kernel.setArg(1, Int32Array.of(6));
  return kernel;
}

const target = context.createBuffer(WebCL.MEM_READ_WRITE, 4);
const kernel = makeKernel(target);

// The collector must come unasked, because of the memory that the buffers hold.
const data = new Uint8Array(64 * MEGABYTE).fill(1);
const before = process.memoryUsage.rss();
for (let round = 0; round < 16; round++) {
  context.createBuffer(WebCL.MEM_READ_WRITE, data.length, data);
  await setTimeout(20);
}
const kept = (process.memoryUsage.rss() - before) / data.length;

globalThis.gc();
await setTimeout(20);
const result = new Int32Array(1);
queue.enqueueNDRangeKernel(kernel, 1, null, [1]);
queue.enqueueReadBuffer(target, true, 0, 4, result);
console.log(`${kept < 8 ? "freed" : `kept ${kept} buffers`}, and the kernel gave ${result[0]}`);
