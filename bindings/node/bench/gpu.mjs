// Times three kernels written in JavaScript against gpu.js's CPU mode, whole calls with their
// transfers, and against the same algorithms in OpenCL C, by device events. Rounds are interleaved,
// and each figure is the best of its rounds.
//
//     node bench/gpu.mjs [ROUNDS]

import { createRequire } from "node:module";
import { cpus } from "node:os";
import { GPU, WebCL, WebCLCommandQueue, WebCLContext, WebCLEvent, webcl } from "webcl";

const rounds = Number(process.argv[2] ?? 15);
if (!Number.isInteger(rounds) || rounds < 1) {
  console.error("usage: node bench/gpu.mjs [ROUNDS]");
  process.exit(2);
}

/** @typedef {import("webcl").KernelThis<Record<string, number>>} This */
/** @typedef {ArrayLike<number>[]} Matrix */

/**
 * @typedef {object} Workload
 * @property {string} name
 * @property {number} size The width and height of the output.
 * @property {(this: This, ...args: any[]) => number} source
 * @property {(Matrix | number)[]} args
 * @property {string} opencl A kernel `plain` of the result, the size, and then `args`.
 * @property {number} mismatches The share of results that rounding may make quite different.
 */

/** @type {(size: number, phase: number) => Matrix} */
const matrix = (size, phase) =>
  Array.from({ length: size }, (_, y) =>
    Float32Array.from({ length: size }, (_, x) => Math.sin(phase + x * 0.37 + y * 1.91)),
  );

/** @type {Workload[]} */
const WORKLOADS = [
  {
    name: "matrix product, 512 x 512",
    size: 512,
    args: [matrix(512, 0), matrix(512, 1)],
    mismatches: 0,
    source: function (a, b) {
      let sum = 0;
      for (let i = 0; i < this.constants.size; i++) sum += a[this.thread.y][i] * b[i][this.thread.x];
      return sum;
    },
    opencl: `kernel void plain(global float *out, int n, global const float *a, global const float *b) {
      int x = get_global_id(0), y = get_global_id(1);
      float sum = 0.0f;
      for (int i = 0; i < n; i++) sum += a[y * n + i] * b[i * n + x];
      out[y * n + x] = sum;
    }`,
  },
  {
    name: "5-point stencil, 1024 x 1024",
    size: 1024,
    args: [matrix(1024, 2)],
    mismatches: 0,
    source: function (a) {
      const x = this.thread.x;
      const y = this.thread.y;
      const last = this.constants.size - 1;
      if (x === 0 || y === 0 || x === last || y === last) return a[y][x];
      return 0.2 * (a[y][x] + a[y][x - 1] + a[y][x + 1] + a[y - 1][x] + a[y + 1][x]);
    },
    opencl: `kernel void plain(global float *out, int n, global const float *a) {
      int x = get_global_id(0), y = get_global_id(1), at = y * n + x;
      if (x == 0 || y == 0 || x == n - 1 || y == n - 1) out[at] = a[at];
      else out[at] = 0.2f * (a[at] + a[at - 1] + a[at + 1] + a[at - n] + a[at + n]);
    }`,
  },
  {
    name: "5 x 5 stencil, clamped, 1024 x 1024",
    size: 1024,
    args: [matrix(1024, 3)],
    mismatches: 0,
    source: function (a) {
      const last = this.constants.size - 1;
      let sum = 0;
      for (let dy = -2; dy <= 2; dy++) {
        for (let dx = -2; dx <= 2; dx++) {
          sum += a[Math.min(Math.max(this.thread.y + dy, 0), last)][Math.min(Math.max(this.thread.x + dx, 0), last)];
        }
      }
      return sum / 25;
    },
    opencl: `kernel void plain(global float *out, int n, global const float *a) {
      int x = get_global_id(0), y = get_global_id(1);
      float sum = 0.0f;
      for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++) sum += a[clamp(y + dy, 0, n - 1) * n + clamp(x + dx, 0, n - 1)];
      out[y * n + x] = sum / 25.0f;
    }`,
  },
  {
    name: "Mandelbrot, 512 x 512, 256 steps",
    size: 512,
    args: [256],
    mismatches: 0.01,
    source: function (limit) {
      const cr = (this.thread.x / this.constants.size) * 3 - 2;
      const ci = (this.thread.y / this.constants.size) * 3 - 1.5;
      let zr = 0;
      let zi = 0;
      let steps = 0;
      while (steps < limit && zr * zr + zi * zi <= 4) {
        const next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = next;
        steps++;
      }
      return steps;
    },
    opencl: `kernel void plain(global float *out, int n, int limit) {
      int x = get_global_id(0), y = get_global_id(1), steps = 0;
      float cr = (float)x / n * 3.0f - 2.0f, ci = (float)y / n * 3.0f - 1.5f, zr = 0.0f, zi = 0.0f;
      while (steps < limit && zr * zr + zi * zi <= 4.0f) {
        float next = zr * zr - zi * zi + cr;
        zi = 2.0f * zr * zi + ci;
        zr = next;
        steps++;
      }
      out[y * n + x] = steps;
    }`,
  },
];

/** Makes every queue profile, and gives a function for the milliseconds that the last launch took. */
function profileLaunches() {
  const { createCommandQueue } = WebCLContext.prototype;
  const { enqueueNDRangeKernel } = WebCLCommandQueue.prototype;
  let event = new WebCLEvent();
  /** @type {typeof createCommandQueue} */
  WebCLContext.prototype.createCommandQueue = function (device) {
    return createCommandQueue.call(this, device, WebCL.QUEUE_PROFILING_ENABLE);
  };
  /** @type {typeof enqueueNDRangeKernel} */
  WebCLCommandQueue.prototype.enqueueNDRangeKernel = function (kernel, rank, offset, size, local) {
    event.release();
    enqueueNDRangeKernel.call(this, kernel, rank, offset, size, local, null, (event = new WebCLEvent()));
  };
  return () =>
    (event.getProfilingInfo(WebCL.PROFILING_COMMAND_END) - event.getProfilingInfo(WebCL.PROFILING_COMMAND_START)) / 1e6;
}

/**
 * Runs the OpenCL C with the same transfers as a `GPU` makes, so that both find the caches alike.
 * @type {(context: WebCLContext, workload: Workload) => () => Matrix}
 */
function plainKernel(context, { opencl, size, args }) {
  const queue = context.createCommandQueue();
  const program = context.createProgram(opencl);
  program.build();
  const kernel = program.createKernel("plain");
  const bytes = size * size * 4;
  const out = context.createBuffer(WebCL.MEM_READ_WRITE, bytes);
  kernel.setArg(0, out);
  kernel.setArg(1, Int32Array.of(size));
  const uploads = args.map((arg, position) => {
    if (typeof arg === "number") return () => kernel.setArg(position + 2, Int32Array.of(arg));
    const data = Float32Array.from(arg.flatMap((row) => Array.from(row)));
    const buffer = context.createBuffer(WebCL.MEM_READ_WRITE, bytes);
    kernel.setArg(position + 2, buffer);
    return () => queue.enqueueWriteBuffer(buffer, true, 0, bytes, data);
  });
  return () => {
    for (const upload of uploads) upload();
    queue.enqueueNDRangeKernel(kernel, 2, null, [size, size]);
    const flat = new Float32Array(size * size);
    queue.enqueueReadBuffer(out, true, 0, bytes, flat);
    return Array.from({ length: size }, (_, y) => flat.subarray(y * size, (y + 1) * size));
  };
}

/** @type {(workload: Workload, actual: Matrix, expected: Matrix) => void} */
function check({ name, size, mismatches }, actual, expected) {
  let wrong = 0;
  for (let y = 0; y < size; y++) {
    for (let x = 0; x < size; x++) if (!(Math.abs(actual[y][x] - expected[y][x]) < 1e-3)) wrong++;
  }
  if (wrong > mismatches * size * size) throw new Error(`${name}: ${wrong} results differ from gpu.js's`);
}

/** @type {(run: () => unknown) => number} */
function milliseconds(run) {
  const start = performance.now();
  run();
  return performance.now() - start;
}

const lastLaunch = profileLaunches();
const ours = new GPU({ mode: "gpu" });
const theirs = new (createRequire(import.meta.url)("gpu.js").GPU)({ mode: "cpu" });
const devices = webcl.getPlatforms().flatMap((platform) => platform.getDevices());
const context = webcl.createContext(
  devices.find((each) => each.getInfo(WebCL.DEVICE_TYPE) & WebCL.DEVICE_TYPE_GPU) ?? devices[0],
);

console.log(`${cpus()[0].model}, Node.js ${process.versions.node}; milliseconds, best of ${rounds}\n`);
console.log("| Kernel | gpu.js call | Our call | Speed-up | OpenCL C kernel | Our kernel | Ratio |");
console.log("|---|---|---|---|---|---|---|");
for (const workload of WORKLOADS) {
  const { name, size, source, args } = workload;
  const settings = { output: [size, size], constants: { size }, loopMaxIterations: 1e6 };
  const [ourKernel, theirKernel] = [ours, theirs].map((gpu) => gpu.createKernel(source, { ...settings }));
  const plain = plainKernel(context, workload);
  const expected = theirKernel(...args);
  check(workload, ourKernel(...args), expected);
  check(workload, plain(), expected);

  const samples = Array.from({ length: rounds }, () => {
    const calls = [theirKernel, ourKernel].map((kernel) => milliseconds(() => kernel(...args)));
    ourKernel(...args);
    const ourLaunch = lastLaunch();
    plain();
    plain();
    return [...calls, lastLaunch(), ourLaunch];
  });
  const [theirCall, ourCall, plainLaunch, ourLaunch] = [0, 1, 2, 3].map((at) =>
    Math.min(...samples.map((sample) => sample[at])),
  );
  const figures = [theirCall, ourCall, theirCall / ourCall, plainLaunch, ourLaunch, ourLaunch / plainLaunch];
  console.log(`| ${name} | ${figures.map((figure) => figure.toFixed(2)).join(" | ")} |`);
}
await ours.destroy();
context.releaseAll();
