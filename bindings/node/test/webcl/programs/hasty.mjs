// Ends while the driver compiles a first launch: node hasty.mjs exit|throw|return|worker DELAY_MS

import { randomInt } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { isMainThread, parentPort, Worker } from "node:worker_threads";

const [way, delay] = process.argv.slice(2);

if (way === "worker") {
  // This thread never loads the package.
  new Worker(fileURLToPath(import.meta.url), { argv: ["return", delay] }).on("message", () => process.exit(7));
} else {
  const { webcl, WebCL } = await import("webcl");
  const context = webcl.createContext();
  // A new source, which the driver cannot have in its cache.
  const program = context.createProgram(`kernel void k(global float *a) { a[get_global_id(0)] = sin(a[0] + ${randomInt(1e7)}); }`);
  program.build();
  const kernel = program.createKernel("k");
  kernel.setArg(0, context.createBuffer(WebCL.MEM_READ_WRITE, 256));
  context.createCommandQueue().enqueueNDRangeKernel(kernel, 1, null, [64]);
  await setTimeout(Number(delay));

  if (!isMainThread) parentPort.postMessage("launched");
  else if (way === "exit") process.exit(7);
  else if (way === "throw") throw new Error("mine");
  else process.exitCode = 7;
}
