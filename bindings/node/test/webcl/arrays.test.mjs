// What happens to a host array between a non-blocking transfer's call and its end.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { WebCL, WebCLEvent } from "webcl";
import { finished, open, ramp, throws } from "./helpers.mjs";

setFlagsFromString("--expose-gc");
const gc = runInNewContext("gc");

// Large enough that freeing it unmaps it, so that a stray access would crash.
const LARGE = 40 << 20;

const detach = (view) => structuredClone(view.buffer, { transfer: [view.buffer] });

const waysToWait = {
  "finish()": ({ queue }) => queue.finish(),
  "finish(callback)": ({ queue }, _, check) => new Promise((resolve) => queue.finish(() => resolve(check()))),
  "waitForEvents(list)": ({ webcl }, event) => webcl.waitForEvents([event]),
  "setCallback": (_, event, check) => new Promise((resolve) => event.setCallback(WebCL.COMPLETE, () => resolve(check()))),
  "a later marker": ({ webcl, marker }) => webcl.waitForEvents([marker()]),
  "a later blocking read": ({ contents, buffer }) => void contents(buffer(1)),
  "a later blocking write": ({ queue, buffer }) => queue.enqueueWriteBuffer(buffer(1), true, 0, 1, ramp(1)),
  "polling the event": ({ queue }, event) => {
    queue.flush();
    while (event.getInfo(WebCL.EVENT_COMMAND_EXECUTION_STATUS) !== WebCL.COMPLETE);
  },
};
for (const [way, wait] of Object.entries(waysToWait)) {
  test(`a read has arrived after ${way}`, async (t) => {
    const cl = open(t);
    const [host, event] = [new Uint8Array(4), new WebCLEvent()];
    const check = () => assert.deepEqual(host, ramp(4));
    cl.queue.enqueueReadBuffer(cl.buffer(ramp(4)), false, 0, 4, host, null, event);
    await (wait(cl, event, check) ?? check());
  });
}

test("a read arrives for a program that only watches the array", async (t) => {
  const { queue, buffer } = open(t);
  const [host, memory] = [new Uint8Array(4), buffer(ramp(4))];
  queue.enqueueReadBuffer(memory, false, 0, 4, host);
  memory.release();
  queue.release();
  while (host[3] === 0) await setTimeout(5);
  assert.deepEqual(host, ramp(4));
});

test("reads into one array land in the order of their commands", (t) => {
  const { queue, buffer } = open(t);
  const filled = (value) => buffer(new Uint8Array(4).fill(value));
  const host = new Uint8Array(4);
  queue.enqueueReadBuffer(filled(1), false, 0, 4, host);
  queue.enqueueReadBuffer(filled(2), false, 0, 3, host);
  queue.enqueueReadBuffer(filled(3), true, 0, 1, host.subarray(1));
  assert.deepEqual([...host], [2, 3, 2, 1]);
});

test("a write takes what an earlier read put in its array", async (t) => {
  const { context, queue, buffer, contents } = open(t);
  const [from, to, host] = [buffer(ramp(4)), buffer(4), new Uint8Array(4)];
  await new Promise((resolve) =>
    queue.finish(() => {
      queue.enqueueReadBuffer(from, false, 0, 4, host);
      resolve(queue.enqueueWriteBuffer(to, false, 0, 4, host));
    }),
  );
  assert.deepEqual(contents(to), [0, 1, 2, 3]);

  queue.enqueueReadBuffer(from, false, 0, 4, host, [context.createUserEvent()]);
  throws("INVALID_OPERATION", () => queue.enqueueWriteBuffer(to, false, 0, 4, host), /user event/);
});

test("a read that fails leaves its array alone", async (t) => {
  const { context, queue, buffer } = open(t);
  const [host, gate, event] = [Uint8Array.of(7, 7), context.createUserEvent(), new WebCLEvent()];
  queue.enqueueReadBuffer(buffer(2), false, 0, 2, host, [gate], event);
  gate.setStatus(-5);
  await new Promise((resolve) => event.setCallback(WebCL.COMPLETE, resolve));
  assert.ok(event.getInfo(WebCL.EVENT_COMMAND_EXECUTION_STATUS) < 0);
  assert.deepEqual([...host], [7, 7]);
});

test("an array that is detached and collected during a transfer is not touched", async (t) => {
  const { context, queue, buffer } = open(t);
  const [memory, gate, last] = [buffer(LARGE), context.createUserEvent(), new Uint8Array(1)];
  const moved = new Uint8Array(8);
  {
    const [source, target] = [new Uint8Array(LARGE).fill(3), new DataView(new ArrayBuffer(LARGE))];
    queue.enqueueWriteBuffer(memory, false, 0, LARGE, source, [gate]);
    queue.enqueueReadBuffer(memory, false, 0, LARGE, target);
    queue.enqueueReadBuffer(memory, false, 0, LARGE, new Uint8Array(LARGE));
    queue.enqueueReadBuffer(memory, false, 0, 8, moved);
    queue.enqueueReadBuffer(memory, false, LARGE - 1, 1, last);
    detach(source);
    detach(target);
  }
  const newOwner = new Uint8Array(detach(moved));
  gc();
  await setTimeout(10);
  gate.setStatus(WebCL.COMPLETE);
  await finished(queue);
  assert.equal(last[0], 3);
  assert.deepEqual(newOwner, new Uint8Array(8));
});

test("an array that shrinks during a read is not overrun", async (t) => {
  const { context, queue, buffer } = open(t);
  const [store, gate] = [new ArrayBuffer(LARGE, { maxByteLength: LARGE }), context.createUserEvent()];
  queue.enqueueReadBuffer(buffer(new Uint8Array(LARGE).fill(3)), false, 0, LARGE, new Uint8Array(store), [gate]);
  store.resize(16);
  gate.setStatus(WebCL.COMPLETE);
  await finished(queue);
  store.resize(32);
  assert.deepEqual(new Uint8Array(store, 16), new Uint8Array(16));
});

test("an array's true size counts, whatever it claims or once had", (t) => {
  const { context, queue, buffer } = open(t);
  const memory = buffer(64);
  const liar = Object.defineProperties(ramp(4), { byteLength: { value: 64 }, length: { value: 64 } });
  throws("INVALID_VALUE", () => queue.enqueueReadBuffer(memory, true, 0, 64, liar));

  const host = ramp(64);
  const waitList = { *[Symbol.iterator]() { detach(host); yield* []; } };
  throws("INVALID_VALUE", () => queue.enqueueReadBuffer(memory, true, 0, 64, host, waitList));
  throws("INVALID_HOST_PTR", () => context.createBuffer(WebCL.MEM_READ_WRITE, 64, host));
});

test("shared memory, Buffers and arrays of another realm are all views", (t) => {
  const { queue, buffer } = open(t);
  for (const blocking of [true, false]) {
    for (const host of [new Uint8Array(new SharedArrayBuffer(4)), Buffer.from("....."), runInNewContext("new Uint8ClampedArray(4)")]) {
      queue.enqueueReadBuffer(buffer(ramp(4)), blocking, 0, 4, host);
      queue.finish();
      assert.deepEqual([...host].slice(0, 4), [0, 1, 2, 3]);
    }
  }
});
