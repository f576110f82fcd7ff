// Compares an isolated instance with one in this process, in one run: node bench/isolation.mjs [ROUNDS]
// The two take turns, and each figure is the median of the rounds. The isolated one has a time limit.

import { execFileSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { fileURLToPath } from "node:url";
import { createWebCL, WebCL } from "webcl";

const TRANSFER_BYTES = 64 << 20;
const CALLS = 2000;

/**
 * Starts an instance, and has it give its first result.
 * @param {boolean} isolate
 * @param {number} salt makes the source one that the driver has in its cache, or not
 */
function start(isolate, salt) {
  const context = createWebCL({ isolate, timeLimit: isolate ? 60_000 : undefined }).createContext();
  const queue = context.createCommandQueue();
  const program = context.createProgram(`
    kernel void spin(global uint *out, int steps) {
      uint x = get_global_id(0);
      for (int i = 0; i < steps; i++) x = x * x + ${salt}u;
      out[get_global_id(0)] = x;
    }`);
  program.build();
  const kernel = program.createKernel("spin");
  const out = context.createBuffer(WebCL.MEM_READ_WRITE, 4096 * 4);
  kernel.setArg(0, out);
  /** @param {number} steps */
  const launch = (steps) => {
    kernel.setArg(1, Int32Array.of(steps));
    queue.enqueueNDRangeKernel(kernel, 1, null, [4096]);
    queue.enqueueReadBuffer(out, true, 0, 4, new Uint32Array(1));
  };
  launch(1);
  return { context, queue, launch };
}

/** @param {() => unknown} action */
function milliseconds(action) {
  const begun = performance.now();
  action();
  return performance.now() - begun;
}

/**
 * What is measured, each as a function that gives milliseconds.
 * @param {boolean} isolate
 * @returns {Record<string, () => number>}
 */
function cases(isolate) {
  const { context, queue, launch } = start(isolate, 1);
  const array = new Uint8Array(TRANSFER_BYTES).fill(1);
  const buffer = context.createBuffer(WebCL.MEM_READ_WRITE, TRANSFER_BYTES);
  /** @param {() => unknown} call */
  const each = (call) => milliseconds(() => Array.from({ length: CALLS }, call)) / CALLS;
  /** @type {(method: "enqueueReadBuffer" | "enqueueWriteBuffer", blocking: boolean) => () => number} */
  const transfer = (method, blocking) => () =>
    milliseconds(() => {
      queue[method](buffer, blocking, 0, TRANSFER_BYTES, array);
      queue.finish();
    });
  /** @param {number} salt */
  const afresh = (salt) =>
    Number(execFileSync(process.execPath, [fileURLToPath(import.meta.url), "--start", String(isolate), String(salt)]));
  return {
    "a long kernel": () => milliseconds(() => launch(400_000)),
    "a call: getInfo": () => each(() => buffer.getInfo(WebCL.MEM_SIZE)),
    "three calls: set, launch, read": () => each(() => launch(1)),
    "write 64 MiB": transfer("enqueueWriteBuffer", true),
    "read 64 MiB": transfer("enqueueReadBuffer", true),
    "write 64 MiB, not blocking": transfer("enqueueWriteBuffer", false),
    "read 64 MiB, not blocking": transfer("enqueueReadBuffer", false),
    "start to first result": () => afresh(randomInt(2, 2 ** 31)),
    "the same, for a kernel run before": () => afresh(1),
  };
}

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

if (process.argv[2] === "--start") {
  process.stdout.write(String(milliseconds(() => start(process.argv[3] === "true", Number(process.argv[4])))));
} else {
  const rounds = Number(process.argv[2] ?? 9);
  const sides = [cases(false), cases(true)];
  console.log("| | In process, ms | Isolated, ms | More, ms | Ratio |\n|---|--:|--:|--:|--:|");
  for (const name of Object.keys(sides[0])) {
    const times = Array.from({ length: rounds + 1 }, () => sides.map((side) => side[name]())).slice(1);
    const [inside, outside] = sides.map((_, side) => median(times.map((pair) => pair[side])));
    const figures = [inside, outside, outside - inside].map((value) => value.toPrecision(3));
    console.log(`| ${name} | ${figures.join(" | ")} | ${(outside / inside).toFixed(2)} |`);
  }
}
