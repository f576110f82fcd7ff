// Adds two vectors on the default device: node vector-add.mjs

import { webcl, WebCL } from "webcl";

const source = `
  kernel void add(global const float *a, global const float *b, global float *sum) {
    size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
  }`;

const count = 1024;
const a = Float32Array.from({ length: count }, (_, i) => i);
const b = Float32Array.from({ length: count }, (_, i) => 2 * i);
const sum = new Float32Array(count);

const context = webcl.createContext();
const program = context.createProgram(source);
program.build();

const sumBuffer = context.createBuffer(WebCL.MEM_WRITE_ONLY, sum.byteLength);
const kernel = program.createKernel("add");
kernel.setArg(0, context.createBuffer(WebCL.MEM_READ_ONLY, a.byteLength, a));
kernel.setArg(1, context.createBuffer(WebCL.MEM_READ_ONLY, b.byteLength, b));
kernel.setArg(2, sumBuffer);

const queue = context.createCommandQueue();
queue.enqueueNDRangeKernel(kernel, 1, null, [count]);
queue.enqueueReadBuffer(sumBuffer, true, 0, sum.byteLength, sum);
context.releaseAll();

const right = sum.filter((value, i) => value === a[i] + b[i]).length;
console.log(`${sum.slice(0, 4).join(", ")}, ... ${sum[count - 1]}: ${right} of ${count} sums are right`);
process.exitCode = right === count ? 0 : 1;
