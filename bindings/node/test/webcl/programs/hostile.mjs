// Makes seeded random calls with hostile values: node hostile.mjs FIRST_SEED SEEDS CALLS
//
// Arguments are plausible, so that calls get deep, but for up to two that are anything at all. A call
// must return or throw a WebCLException; a TypeError is right only for a callback or a global work
// size of the wrong type. Prints how often each method succeeded and each exception was thrown.
// With WEBCL_TRACE=1 each call is printed before it is made, to find one that crashes.

import { setImmediate } from "node:timers/promises";
import { inspect } from "node:util";
import * as api from "webcl";

const { createWebCL, WebCL, WebCLEvent, WebCLException } = api;
const [firstSeed, seeds, calls] = process.argv.slice(2).map(Number);

const SOURCES = [
  `kernel void poke(global int *out, int at) { out[at + get_global_id(0)] = out[-at] / at; }
   kernel void paint(write_only image2d_t to, read_only image2d_t from, sampler_t sampler, local float4 *scratch, int at) {
     scratch[at] = read_imagef(from, sampler, (float2)(at, -at));
     write_imagef(to, (int2)(at, get_global_id(0)), scratch[0]);
   }`,
  "kernel void poke(global int *out) { goto end; end: ; }",
  "\0\ud800 #include <stdio.h>",
];

/** The parameters of each method, by the kind of value that they take. */
const METHODS = {
  WebCL: { createContext: "WebCLDevice", waitForEvents: "events callback", enableExtension: "extension", getSupportedExtensions: "", getPlatforms: "" },
  WebCLPlatform: { getInfo: "PLATFORM_", getDevices: "DEVICE_TYPE_", enableExtension: "extension", getSupportedExtensions: "" },
  WebCLDevice: { getInfo: "DEVICE_", enableExtension: "extension", getSupportedExtensions: "" },
  WebCLContext: {
    createBuffer: "MEM_READ capacity view",
    createCommandQueue: "WebCLDevice small",
    createImage: "MEM_READ descriptor view",
    createProgram: "source",
    createSampler: "boolean ADDRESS_ FILTER_",
    createUserEvent: "",
    getInfo: "CONTEXT_",
    getSupportedImageFormats: "MEM_READ",
  },
  WebCLCommandQueue: {
    enqueueCopyBuffer: "WebCLBuffer WebCLBuffer offset offset size events event",
    enqueueCopyBufferRect: "WebCLBuffer WebCLBuffer origin3 origin3 region3 pitch pitch pitch pitch events event",
    enqueueCopyImage: "WebCLImage WebCLImage origin2 origin2 region2 events event",
    enqueueCopyImageToBuffer: "WebCLImage WebCLBuffer origin2 region2 offset events event",
    enqueueCopyBufferToImage: "WebCLBuffer WebCLImage offset origin2 region2 events event",
    enqueueReadBuffer: "WebCLBuffer boolean offset size view events event",
    enqueueWriteBuffer: "WebCLBuffer boolean offset size view events event",
    enqueueReadBufferRect: "WebCLBuffer boolean origin3 origin3 region3 pitch pitch pitch pitch view events event",
    enqueueWriteBufferRect: "WebCLBuffer boolean origin3 origin3 region3 pitch pitch pitch pitch view events event",
    enqueueReadImage: "WebCLImage boolean origin2 region2 pitch view events event",
    enqueueWriteImage: "WebCLImage boolean origin2 region2 pitch view events event",
    enqueueNDRangeKernel: "WebCLKernel one launchOffset launchSize launchGroup events event",
    enqueueMarker: "event",
    enqueueBarrier: "",
    enqueueWaitForEvents: "events",
    finish: "callback",
    flush: "",
    getInfo: "QUEUE_",
  },
  WebCLBuffer: { createSubBuffer: "MEM_READ offset size", getInfo: "MEM_" },
  WebCLImage: { getInfo: "IMAGE_" },
  WebCLSampler: { getInfo: "SAMPLER_" },
  WebCLProgram: {
    build: "devices options callback",
    validate: "devices options callback",
    getValidationErrors: "",
    getValidatedSource: "",
    getInfo: "PROGRAM_",
    getBuildInfo: "WebCLDevice PROGRAM_BUILD_",
    createKernel: "name",
    createKernelsInProgram: "",
  },
  WebCLKernel: { setArg: "small argument", getArgInfo: "small", getInfo: "KERNEL_", getWorkGroupInfo: "WebCLDevice KERNEL_" },
  WebCLEvent: { getInfo: "EVENT_", getProfilingInfo: "PROFILING_COMMAND", setCallback: "COMPLETE callback" },
  WebCLUserEvent: { setStatus: "status" },
};
const CHOICES = Object.entries(METHODS).flatMap(([owner, methods]) =>
  Object.entries(methods).map(([method, kinds]) => ({ owner, method, kinds: kinds.split(" ").filter(Boolean) })),
);

const NUMBERS = [0, -0, 1, -1, 0.5, 3, 255, 65536, 2 ** 31, -(2 ** 31), 2 ** 32 - 1, 2 ** 32, 2 ** 53 - 1, 2 ** 64, 1e308, NaN, Infinity];

const isHugeButValid = (size) => typeof size === "number" && size > 255 && size < 2 ** 32;

const tally = { succeeded: Object.fromEntries(CHOICES.map(({ owner, method }) => [`${owner}.${method}`, 0])), threw: {} };

async function run(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  const below = (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 4) % limit;
  };
  const pick = (list) => list[below(list.length)];
  const listOf = (length, make) => Array.from({ length }, make);

  const webcl = createWebCL({ reportFaults: seed % 2 === 0, memoryLimit: 1 << 24 });
  webcl.enableExtension("WEBCL_validation_info");
  const objects = [webcl, webcl.getPlatforms()[0], webcl.getPlatforms()[0].getDevices()[0]];
  const views = [];

  /** Replaces all that has been made, since failed user events and releases wear a context out. */
  function startAfresh() {
    webcl.releaseAll();
    const context = webcl.createContext(objects[2]);
    const program = context.createProgram(SOURCES[0]);
    program.build();
    const [poke, paint] = program.createKernelsInProgram();
    const [buffer, other] = listOf(2, () => context.createBuffer(WebCL.MEM_READ_WRITE, 512));
    const [from, to] = listOf(2, () => context.createImage(WebCL.MEM_READ_WRITE, { width: 8, height: 8 }));
    const sampler = context.createSampler(true, WebCL.ADDRESS_REPEAT, WebCL.FILTER_LINEAR);
    [buffer, Int32Array.of(pick(NUMBERS))].forEach((arg, index) => poke.setArg(index, arg));
    [to, from, sampler, Uint32Array.of(16), Int32Array.of(pick(NUMBERS))].forEach((arg, index) => paint.setArg(index, arg));
    const queues = [0, WebCL.QUEUE_PROFILING_ENABLE].map((properties) => context.createCommandQueue(null, properties));
    const events = listOf(2, () => new WebCLEvent());
    events.forEach((event, index) => queues[index].enqueueMarker(event));
    objects.splice(3, Infinity, context, ...queues, ...events, program, poke, paint, buffer, other, from, to, sampler);
  }

  // Early objects are the likeliest to be valid together.
  const instanceOf = (name) => {
    const all = objects.filter((object) => object instanceof api[name]);
    return below(6) === 0 ? pick(all) : pick(all.slice(0, 2));
  };
  const keep = (list, item) => (list.push(item), item);

  const plausible = {
    argument: () => pick([instanceOf("WebCLBuffer"), instanceOf("WebCLImage"), instanceOf("WebCLSampler"), Int32Array.of(pick(NUMBERS)), Uint32Array.of(pick(NUMBERS))]),
    boolean: () => below(2) === 0,
    callback: () => pick([undefined, () => {}, () => step()]),
    capacity: () => pick([4, 256, 512]),
    descriptor: () => ({ width: value("size"), height: value("size"), rowPitch: value("pitch"), channelType: pick([undefined, WebCL.FLOAT, value("UNORM_")]), channelOrder: pick([undefined, WebCL.R, WebCL.RGB, WebCL.BGRA]) }),
    devices: () => pick([null, [value("WebCLDevice")]]),
    event: () => (below(2) === 0 ? null : keep(objects, new WebCLEvent())),
    events: () => (below(2) === 0 ? null : listOf(below(3), () => value("WebCLEvent"))),
    extension: () => pick(["KHR_fp64", "KHR_fp16", "WEBCL_system_info", "cl_khr_spir"]),
    launchGroup: () => pick([null, [1]]),
    launchOffset: () => pick([null, [128]]),
    launchSize: () => [pick([1, 4])],
    name: () => pick(["poke", "paint"]),
    offset: () => pick([0, 0, 4, 128]),
    one: () => 1,
    options: () => pick([null, "", "-w", "-D", "-D at=at", "-I /", "-D\0"]),
    origin2: () => listOf(2, () => pick([0, 0, 4])),
    origin3: () => listOf(3, () => value("small")),
    pitch: () => pick([0, 0, 0, 0, 0, 0, 16, 64]),
    region2: () => listOf(2, () => value("size")),
    region3: () => listOf(3, () => value("size")),
    size: () => pick([1, 4, 4, 4, 8]),
    small: () => pick([0, 0, 1, 2, 3, 4]),
    source: () => pick(SOURCES),
    status: () => pick([0, 0, 0, -1]),
    view: () => keep(views, pick([new Uint8Array(512), new Float32Array(128), new DataView(new ArrayBuffer(600), 7)])),
  };

  function hostile() {
    return pick([
      () => pick(NUMBERS),
      () => pick(NUMBERS),
      () => pick([null, undefined, true, "", "1", "x".repeat(999), 2n ** 70n, Symbol("s"), {}, Object.create(null), /./, () => {}]),
      () => listOf(below(5), () => pick(NUMBERS)),
      () => listOf(below(3), () => pick(objects)),
      () => pick(objects),
      () => pick(views),
      () => pick([new Uint8Array(), new BigInt64Array(1), new Float64Array(3), new ArrayBuffer(8), new Array(2 ** 32 - 1)]),
      () => Object.create(pick(objects)),
      () => new Proxy(pick(objects), {}),
    ])();
  }

  function value(kind) {
    if (kind in plausible) return plausible[kind]();
    if (kind in METHODS) return instanceOf(kind);
    return WebCL[pick(Object.keys(WebCL).filter((name) => name.startsWith(kind)))];
  }

  /** Puts a hostile value in place of an argument, or of one of its elements or fields. */
  function spoil(parent) {
    const key = pick(Object.keys(parent));
    const child = parent[key];
    const hasParts = Array.isArray(child) ? child.length > 0 && child.length < 5 : child?.width !== undefined;
    if (hasParts && below(3) > 0) spoil(child);
    else parent[key] = typeof child === "number" && below(2) === 0 ? pick(NUMBERS) : hostile();
  }

  function step() {
    const { owner, method, kinds } = pick(CHOICES);
    const receiver = instanceOf(owner);
    if (receiver === undefined) return;
    const args = kinds.map(value);
    for (let count = pick([0, 0, 1, 1, 1, 2]); count > 0 && args.length > 0; count--) spoil(args);
    // A launch of billions of work-items is valid, and only slow.
    if (method === "enqueueNDRangeKernel" && Array.isArray(args[3]) && args[3].slice(0, 3).some(isHugeButValid)) return;
    if (process.env.WEBCL_TRACE) console.error(seed, owner, method, inspect(args, { depth: 1, maxArrayLength: 12, breakLength: Infinity }));
    try {
      const result = receiver[method](...args);
      tally.succeeded[`${owner}.${method}`] += 1;
      if (method.startsWith("create")) objects.push(...[result].flat());
    } catch (error) {
      const expected =
        error instanceof WebCLException
          ? error.name !== "WEBCL_IMPLEMENTATION_FAILURE" && error.message !== ""
          : error instanceof TypeError && /^(whenFinished|notify|globalWorkSize) must be/.test(error.message);
      if (!expected) throw new Error(`seed ${seed}: ${owner}.${method}(${inspect(args, { maxArrayLength: 4 })})`, { cause: error });
      tally.threw[error.name] = (tally.threw[error.name] ?? 0) + 1;
    }
  }

  for (let call = 0; call < calls; call++) {
    if (call % 500 === 0) startAfresh();
    step();
    if (below(100) === 0) pick(objects).release?.();
    if (below(50) === 0 && views.length > 0) {
      const [{ buffer }] = views.splice(below(views.length), 1);
      structuredClone(buffer, { transfer: [buffer] });
    }
    if (below(20) === 0) await setImmediate();
  }
  webcl.releaseAll();
}

for (let seed = firstSeed; seed < firstSeed + seeds; seed++) await run(seed);
console.log(JSON.stringify(tally));
