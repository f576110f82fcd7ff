// Runs a kernel, and reports its result with more work still pending.

import { parentPort, workerData } from "node:worker_threads";
import { webcl, WebCL } from "webcl";
import { FILL, finished, setArgs } from "../helpers.mjs";

const context = webcl.createContext();
const queue = context.createCommandQueue();
const program = context.createProgram(FILL);
await new Promise((resolve) => program.build(null, null, resolve));

const result = new Int32Array(2);
const buffer = context.createBuffer(WebCL.MEM_READ_WRITE, 8);
queue.enqueueNDRangeKernel(setArgs(program.createKernel("fill"), buffer, Int32Array.of(workerData)), 1, null, [2]);
queue.enqueueReadBuffer(buffer, false, 0, 8, result);
await finished(queue);

queue.enqueueReadBuffer(buffer, false, 0, 8, result, [context.createUserEvent()]);
queue.finish(() => {});
context.createProgram(FILL).build(null, null, () => {});
parentPort.postMessage([...result]);
