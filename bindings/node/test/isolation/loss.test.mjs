// An isolated instance that runs past its time or is killed, beside one that must not notice.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { setImmediate, setTimeout } from "node:timers/promises";
import { createWebCL, WebCL, WebCLEvent, WebCLException } from "webcl";
import { FILL, open, setArgs, throws } from "../webcl/helpers.mjs";
import { assertWorks, ENDLESS, errorOf, inTime, isAlive, isolated, kernelOf, until } from "./support.mjs";

const LATE = /lost: a launch ran past the time limit of 2000 ms/;

test("the options are checked", () => {
  assert.throws(() => createWebCL({ isolate: false, timeLimit: 5 }), /timeLimit needs isolate/);
  assert.throws(() => createWebCL({ isolate: true, timeLimit: 0 }), /above zero/);
  assert.throws(() => createWebCL({ isolate: "yes" }), /true or false/);
});

test("an endless kernel loses its instance, and everything there says why", inTime, async (t) => {
  const [neighbour, cl] = [isolated(t), isolated(t, { timeLimit: 2000 })];
  const { webcl, context, device, queue } = cl;
  const [event, gate, array] = [new WebCLEvent(), context.createUserEvent(), Uint8Array.of(7)];
  const memory = cl.buffer(1);
  queue.enqueueNDRangeKernel(kernelOf(cl, ENDLESS), 1, null, [1], null, null, event);
  queue.enqueueReadBuffer(memory, false, 0, 1, array);
  const callbacks = [
    errorOf((callback) => queue.finish(callback)),
    errorOf((callback) => webcl.waitForEvents([event], callback)),
    errorOf((callback) => event.setCallback(WebCL.COMPLETE, callback)),
    errorOf((callback) => gate.setCallback(WebCL.COMPLETE, callback)),
  ];
  assertWorks(neighbour);

  throws("OUT_OF_RESOURCES", () => queue.finish(), LATE);
  assert.ok(!isAlive(cl.worker) && !isAlive(cl.warden) && !existsSync(cl.folder));
  for (const error of await Promise.all(callbacks)) assert.match(error.message, LATE);
  for (const call of [
    () => event.getInfo(WebCL.EVENT_COMMAND_EXECUTION_STATUS),
    () => queue.finish(assert.fail),
    () => device.getInfo(WebCL.DEVICE_TYPE),
    () => webcl.getPlatforms(),
    () => webcl.createContext(),
  ]) throws("OUT_OF_RESOURCES", call, LATE);
  assert.deepEqual([...array], [7]);
  memory.release();
  assertWorks(neighbour);
  assertWorks(isolated(t));
});

test("a launch is timed though nobody waits for it, and all that names it is released", inTime, async (t) => {
  const cl = isolated(t, { timeLimit: 2000, properties: WebCL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE });
  const event = new WebCLEvent();
  const kernel = kernelOf(cl, ENDLESS);
  cl.queue.enqueueNDRangeKernel(kernel, 1, null, [1], null, [cl.context.createUserEvent()]);
  cl.queue.enqueueNDRangeKernel(kernel, 1, null, [1], null, null, event);
  [event, kernel, cl.queue].forEach((object) => object.release());
  await until(() => !isAlive(cl.worker));
  throws("OUT_OF_RESOURCES", () => cl.buffer(1), LATE);
});

test("a launch's time starts when its user event is set", inTime, async (t) => {
  const cl = isolated(t, { timeLimit: 5000 });
  const gate = cl.context.createUserEvent();
  cl.queue.enqueueNDRangeKernel(kernelOf(cl, ENDLESS), 1, null, [1], null, [gate]);
  await setTimeout(5500);
  gate.setStatus(WebCL.COMPLETE);
  assert.match((await errorOf((callback) => cl.queue.finish(callback))).message, /a launch ran past/);
});

test("each launch has the whole limit, however many wait", inTime, (t) => {
  const timeLimit = 5000;
  const cl = isolated(t, { timeLimit });
  const kernel = kernelOf(cl, "kernel void k(volatile global int *a, int x) { for (int i = 0; i < 30000000; i++) *a += x; }");
  // More are enqueued until one call has waited for longer than the limit.
  for (let count = 2, waited = 0; waited < timeLimit; ) {
    for (let launch = 0; launch < count; launch++) cl.queue.enqueueNDRangeKernel(kernel, 1, null, [1]);
    const start = performance.now();
    cl.queue.finish();
    waited = performance.now() - start;
    count = Math.min(20 * count, Math.ceil((1.2 * count * timeLimit) / waited));
  }
  assertWorks(cl);
});

test("a build in the background is timed", inTime, async (t) => {
  const cl = isolated(t, { timeLimit: 2000 });
  const source = Array.from({ length: 2000 }, (_, n) => FILL.replace("fill", `fill${n}`)).join("\n");
  const builds = Array.from({ length: 8 }, () => errorOf((callback) => cl.context.createProgram(source).build(null, null, callback)));
  // However quick they are, they now never end.
  process.kill(cl.worker, "SIGSTOP");
  assert.match((await builds.at(-1)).message, /a build ran past the time limit of 2000 ms/);
});

const sizes = new URL("size/", import.meta.url);
const exhausting = [
  ...readdirSync(sizes).map((name) => [name, readFileSync(new URL(name, sizes), "utf8"), [4], null]),
  ["2^51 work-items", "kernel void k(volatile global int *a, int x) { *a = x; }", [2 ** 17, 2 ** 17, 2 ** 17], null],
  ["2^43 work-items", "kernel void k(volatile global int *a, int x) { *a = x; }", [2 ** 22, 2 ** 21], [4096, 1]],
];
for (const [name, source, global, local] of exhausting) {
  test(`${name}: a result or an exception, and no harm to others`, inTime, (t) => {
    const [neighbour, cl] = [open(t), isolated(t, { timeLimit: 3000, memoryLimit: 1 << 24 })];
    try {
      const [kernel] = cl.build(source).createKernelsInProgram();
      const values = [cl.buffer(64), Int32Array.of(1)].slice(0, kernel.getInfo(WebCL.KERNEL_NUM_ARGS));
      cl.queue.enqueueNDRangeKernel(setArgs(kernel, ...values), global.length, null, global, local);
      cl.queue.finish();
    } catch (error) {
      assert.ok(error instanceof WebCLException, error);
      t.diagnostic(String(error).split("\n")[0]);
    }
    assertWorks(neighbour);
  });
}

test("a child that is killed at any point of a sequence of calls", inTime, async (t) => {
  const neighbour = isolated(t);
  for (let seed = 1; seed <= 24; seed++) {
    let state = Math.imul(seed, 0x9e3779b1);
    const below = (limit) => ((state = (Math.imul(state, 1664525) + 1013904223) | 0) >>> 8) % limit;
    const cl = isolated(t);
    const { webcl, context, queue } = cl;
    const [memory, array, program] = [cl.buffer(8 << 20), new Uint8Array(8 << 20), cl.build(FILL)];
    const kernel = setArgs(program.createKernel("fill"), memory, Int32Array.of(1));
    const callbacks = [];
    const later = (register) => {
      let settle;
      register((_, error) => settle(error));
      callbacks.push(new Promise((resolve) => (settle = resolve)));
    };
    const steps = [
      () => cl.buffer(1 + below(999)).release(),
      () => queue.enqueueWriteBuffer(memory, below(2), 0, 1 + below(array.length), array),
      () => queue.enqueueReadBuffer(memory, below(2), 0, 1 + below(array.length), array),
      () => (seed % 4 === 0 ? queue.enqueueNDRangeKernel(kernel, 1, null, [64]) : queue.flush()),
      () => later((callback) => context.createProgram(FILL).build(null, null, callback)),
      () => later((callback) => queue.finish(callback)),
      () => later((callback) => webcl.waitForEvents([cl.marker()], callback)),
      () => queue.finish(),
      () => setImmediate(),
    ];

    // Another process does it, so that it can happen in the middle of a call.
    const [victim, signal] = [[cl.worker, "KILL"], [cl.worker, "TERM"], [cl.warden, "KILL"]][seed % 3];
    spawn("sh", ["-c", `sleep ${below(200) / 1000}; kill -${signal} ${victim}`], { stdio: "ignore" });
    const isLoss = (error) => error instanceof WebCLException && /lost: its process (ended with signal|was killed)/.test(error.message);
    await assert.rejects(async () => {
      for (;;) await steps[below(steps.length)]();
    }, isLoss, `seed ${seed}`);
    for (const error of await Promise.all(callbacks)) assert.ok(error === undefined || isLoss(error), error);
    await until(() => !isAlive(cl.worker) && !existsSync(cl.folder));
    assert.deepEqual(neighbour.contents(neighbour.buffer(Uint8Array.of(seed))), [seed]);
  }
  assertWorks(neighbour);
});

test("a child that is frozen runs past its time", inTime, (t) => {
  const cl = isolated(t, { timeLimit: 300 });
  const program = cl.context.createProgram(FILL);
  process.kill(cl.worker, "SIGSTOP");
  throws("OUT_OF_RESOURCES", () => program.build(), /a build ran past/);
  assert.ok(!isAlive(cl.worker));
});

for (const isolate of [false, true]) {
  test(`close loses an instance, with isolate ${isolate}`, inTime, async (t) => {
    const { webcl, context } = open(t, { isolate, timeLimit: undefined });
    const pending = errorOf((callback) => context.createUserEvent().setCallback(WebCL.COMPLETE, callback));
    webcl.close();
    throws("INVALID_OPERATION", () => context.createUserEvent(), /it was closed/);
    assert.match((await pending).message, /it was closed/);
  });
}
