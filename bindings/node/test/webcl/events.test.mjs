import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { WebCL, WebCLEvent, WebCLUserEvent } from "webcl";
import { FILL, finished, node, open, ramp, released, throws } from "./helpers.mjs";

const { COMPLETE, EVENT_COMMAND_EXECUTION_STATUS: STATUS } = WebCL;

test("an empty event answers nothing", () => {
  const event = new WebCLEvent();
  throws("INVALID_EVENT", () => event.getInfo(WebCL.EVENT_CONTEXT));
  throws("INVALID_EVENT", () => event.getProfilingInfo(WebCL.PROFILING_COMMAND_END));
  throws("INVALID_EVENT", () => event.setCallback(COMPLETE, assert.fail));
});

test("WebCLEvent.getInfo", (t) => {
  const { context, queue, buffer } = open(t);
  const event = new WebCLEvent();
  throws("INVALID_VALUE", () => context.createCommandQueue().enqueueReadBuffer(buffer(1), true, 0, 2, ramp(2), null, event));
  queue.enqueueMarker(event);
  assert.equal(event.getInfo(WebCL.EVENT_COMMAND_QUEUE), queue);
  assert.equal(event.getInfo(WebCL.EVENT_CONTEXT), context);
  throws("INVALID_VALUE", () => event.getInfo(0x11d2));
});

test("a user event is set once", (t) => {
  const { context, marker } = open(t);
  const event = context.createUserEvent();
  assert.ok(event instanceof WebCLUserEvent && event instanceof WebCLEvent);
  assert.equal(event.getInfo(WebCL.EVENT_COMMAND_TYPE), WebCL.COMMAND_USER);
  assert.equal(event.getInfo(WebCL.EVENT_COMMAND_QUEUE), null);
  assert.equal(event.getInfo(STATUS), WebCL.SUBMITTED);
  throws("INVALID_VALUE", () => event.setStatus(WebCL.RUNNING));
  throws("INVALID_VALUE", () => event.setStatus());
  event.setStatus(-7);
  assert.equal(event.getInfo(STATUS), -7);
  throws("INVALID_OPERATION", () => event.setStatus(COMPLETE));
  throws("INVALID_EVENT", () => event.setStatus.call(marker(), COMPLETE));
});

test("getProfilingInfo", (t) => {
  const { context, queue, buffer } = open(t, { properties: WebCL.QUEUE_PROFILING_ENABLE });
  const [gate, event, unprofiled] = [context.createUserEvent(), new WebCLEvent(), new WebCLEvent()];
  queue.enqueueWriteBuffer(buffer(4), false, 0, 4, ramp(4), [gate], event);
  throws("PROFILING_INFO_NOT_AVAILABLE", () => event.getProfilingInfo(WebCL.PROFILING_COMMAND_END));
  gate.setStatus(COMPLETE);
  queue.finish();

  const times = ["QUEUED", "SUBMIT", "START", "END"].map((name) => event.getProfilingInfo(WebCL[`PROFILING_COMMAND_${name}`]));
  assert.deepEqual(times, times.toSorted((a, b) => a - b));
  assert.ok(times.every(Number.isSafeInteger) && times[3] > 0);

  context.createCommandQueue().enqueueWriteBuffer(buffer(4), true, 0, 4, ramp(4), null, unprofiled);
  throws("PROFILING_INFO_NOT_AVAILABLE", () => unprofiled.getProfilingInfo(WebCL.PROFILING_COMMAND_END));
  throws("PROFILING_INFO_NOT_AVAILABLE", () => gate.getProfilingInfo(WebCL.PROFILING_COMMAND_END));
  throws("INVALID_VALUE", () => event.getProfilingInfo(9999));
});

test("waitForEvents checks its list", (t) => {
  const { webcl, context, marker } = open(t);
  const failed = context.createUserEvent();
  failed.setStatus(-1);
  const foreign = new WebCLEvent();
  webcl.createContext().createCommandQueue().enqueueMarker(foreign);
  for (const callback of [undefined, assert.fail]) {
    throws("INVALID_VALUE", () => webcl.waitForEvents([], callback));
    throws("INVALID_CONTEXT", () => webcl.waitForEvents([marker(), foreign], callback));
    throws("INVALID_EVENT_WAIT_LIST", () => webcl.waitForEvents([new WebCLEvent()], callback));
    throws("INVALID_EVENT_WAIT_LIST", () => webcl.waitForEvents([released(marker())], callback));
  }
  throws("INVALID_EVENT_WAIT_LIST", () => webcl.waitForEvents([context.createUserEvent()]));
  throws("EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST", () => webcl.waitForEvents([failed], assert.fail));
});

test("callbacks wait without blocking the event loop, and each runs once", async (t) => {
  const { webcl, context, queue, marker } = open(t);
  const [gate, other] = [context.createUserEvent(), context.createUserEvent()];
  queue.enqueueWaitForEvents([gate]);
  const event = marker();

  const calls = [];
  const note = (name, register) => new Promise((resolve) => register((argument) => resolve(calls.push([name, argument]))));
  const early = [
    note("finish", (callback) => queue.finish(callback)),
    note("gate", (callback) => gate.setCallback(COMPLETE, callback)),
    note("marker", (callback) => event.setCallback(COMPLETE, callback)),
  ];
  const late = note("both", (callback) => webcl.waitForEvents([event, other], callback));

  await setTimeout(20);
  gate.setStatus(COMPLETE);
  assert.equal(calls.length, 0);
  await Promise.all(early);
  await setTimeout(20);
  assert.equal(calls.length, 3);
  other.setStatus(COMPLETE);
  await late;

  assert.equal(calls.length, 4);
  const argument = Object.fromEntries(calls);
  assert.equal(argument.gate, gate);
  assert.equal(argument.marker, event);
  assert.equal(argument.finish, undefined);
});

test("a callback must be a function, for COMPLETE", (t) => {
  const { webcl, context, queue, marker } = open(t);
  throws("INVALID_VALUE", () => marker().setCallback(WebCL.RUNNING, assert.fail));
  assert.throws(() => marker().setCallback(COMPLETE), TypeError);
  assert.throws(() => queue.finish({}), TypeError);
  assert.throws(() => webcl.waitForEvents([marker()], "done()"), TypeError);
  assert.throws(() => context.createProgram(FILL).build(null, null, 1), TypeError);
});

test("a callback may not block, but the code that awaits it may", async (t) => {
  const { webcl, context, queue, marker } = open(t);
  const blocking = [
    () => webcl.createContext(),
    () => context.createCommandQueue(),
    () => queue.finish(),
    () => webcl.waitForEvents([marker()]),
    () => context.createProgram(FILL).build(),
  ];
  await new Promise((resolve) =>
    queue.finish(() => {
      for (const call of blocking) throws("INVALID_OPERATION", call);
      queue.finish(resolve);
    }),
  );
  for (const call of blocking) call();
});

test("a blocking call behind an unset user event throws rather than hangs", (t) => {
  const { webcl, context, queue, buffer, contents, marker } = open(t);
  const [memory, gate] = [buffer(ramp(1)), context.createUserEvent()];
  queue.enqueueWaitForEvents([gate]);
  throws("INVALID_OPERATION", () => queue.finish(), /user event/);
  throws("INVALID_OPERATION", () => contents(memory), /user event/);
  throws("INVALID_OPERATION", () => webcl.waitForEvents([marker()]), /user event/);
  gate.setStatus(COMPLETE);
  assert.deepEqual(contents(memory), [0]);
});

test("a released object's callbacks do not run, even if they were due", async (t) => {
  const { webcl, context, queue, marker } = open(t);
  const callback = t.mock.fn();
  const [event, other, program] = [marker(), context.createCommandQueue(), context.createProgram(FILL)];
  event.setCallback(COMPLETE, callback);
  webcl.waitForEvents([event], callback);
  other.finish(callback);
  program.build(null, null, callback);
  queue.finish();
  [event, other, program].forEach(released);

  const doomed = webcl.createContext();
  doomed.createCommandQueue().finish(callback);
  doomed.releaseAll();

  await new Promise((resolve) => context.createProgram(FILL).build(null, null, resolve));
  await finished(queue);
  assert.equal(callback.mock.callCount(), 0);
});

const PROLOGUE = `
  const { webcl, WebCL } = require("webcl");
  const context = webcl.createContext(), queue = context.createCommandQueue();`;

test("the process lives until its callbacks have run or been cancelled", () => {
  const script = `${PROLOGUE}
    const never = context.createUserEvent();
    never.setCallback(WebCL.COMPLETE, () => console.log("cancelled"));
    context.createProgram(${JSON.stringify(FILL)}).build(null, null, () => {
      console.log("built");
      never.release();
    });`;
  assert.equal(node(["-e", script]), "built");
});

test("the process does not live on for a user event that nothing is left to set", () => {
  const script = `${PROLOGUE}
    const [never, later] = [context.createUserEvent(), context.createUserEvent()];
    queue.enqueueWaitForEvents([never]);
    queue.finish(() => console.log("never"));
    later.setCallback(WebCL.COMPLETE, () => console.log("later"));
    setTimeout(() => later.setStatus(WebCL.COMPLETE), 50);`;
  assert.equal(node(["-e", script]), "later");
});

test("an exception in a callback is an uncaught exception, and ends the callback", () => {
  const script = `${PROLOGUE}
    process.on("uncaughtException", (error) => setImmediate(() => console.log(error.message, queue.finish())));
    queue.finish(() => { throw new Error("mine"); });`;
  assert.equal(node(["-e", script]), "mine undefined");
});
