import assert from "node:assert/strict";
import { test } from "node:test";
import { WebCL, WebCLEvent } from "webcl";
import { FILL, finished, open, ramp, released, setArgs, throws } from "./helpers.mjs";

for (const blocking of [true, false]) {
  const form = blocking ? "blocking" : "non-blocking";

  test(`${form} reads and writes of a range`, (t) => {
    const { queue, buffer } = open(t);
    const memory = buffer(8);
    const host = new Uint16Array(4).fill(7);
    queue.enqueueWriteBuffer(memory, blocking, 2, 4, Uint16Array.of(1, 2, 3, 4).subarray(1));
    queue.enqueueReadBuffer(memory, blocking, 2, 4, host.subarray(1));
    if (!blocking) queue.finish();
    assert.deepEqual([...host], [7, 2, 3, 7]);
  });

  test(`${form} reads and writes of a rectangle leave the rest alone`, (t) => {
    const { queue, buffer, contents } = open(t);
    const memory = buffer(16);
    const host = new Uint8Array(12).fill(99);
    queue.enqueueWriteBufferRect(memory, blocking, [1, 0, 0], [0, 1, 0], [2, 2, 2], 4, 8, 3, 9, ramp(32));
    queue.enqueueReadBufferRect(memory, blocking, [1, 1, 0], [1, 0, 0], [2, 1, 2], 4, 8, 3, 6, host);
    if (!blocking) queue.finish();
    assert.deepEqual([...host], [99, 6, 7, 99, 99, 99, 99, 15, 16, 99, 99, 99]);
    assert.deepEqual(contents(memory), [0, 3, 4, 0, 0, 6, 7, 0, 0, 12, 13, 0, 0, 15, 16, 0]);
  });

  test(`${form} reads and writes of an image`, (t) => {
    const { queue, image } = open(t);
    const picture = image(3, 3);
    const host = new Uint32Array(6).fill(99);
    queue.enqueueWriteImage(picture, blocking, [2, 1], [1, 2], 8, Uint32Array.of(1, 2, 3, 4));
    queue.enqueueReadImage(picture, blocking, [1, 1], [2, 2], 12, host);
    if (!blocking) queue.finish();
    assert.deepEqual([...host], [0, 1, 99, 0, 3, 99]);
  });
}

test("copies between buffers", (t) => {
  const { queue, buffer, contents } = open(t);
  const [from, to, grid] = [buffer(ramp(16)), buffer(4), buffer(6)];
  queue.enqueueCopyBuffer(from, to, 5, 1, 2);
  assert.deepEqual(contents(to), [0, 5, 6, 0]);
  queue.enqueueCopyBufferRect(from, grid, [2, 1, 0], [1, 0, 0], [2, 2, 1], 4, 0, 3, 0);
  assert.deepEqual(contents(grid), [0, 6, 7, 0, 10, 11]);

  throws("INVALID_VALUE", () => queue.enqueueCopyBuffer(from, to, 15, 0, 2));
  throws("INVALID_VALUE", () => queue.enqueueCopyBuffer(from, to, 0, 3, 2));
  throws("MEM_COPY_OVERLAP", () => queue.enqueueCopyBuffer(from, from, 0, 3, 4));
  const rect = (target, origin, size) => () => queue.enqueueCopyBufferRect(from, target, [0, 0, 0], origin, size, 4, 0, 4, 0);
  throws("INVALID_VALUE", rect(to, [0, 0], [1, 1, 1]), /dstOrigin must have 3 elements/);
  throws("INVALID_VALUE", rect(to, [0, 0, 0], [1, 2, 1]));
  throws("INVALID_VALUE", rect(to, [0, 2 ** 52, 2 ** 52], [1, 1, 1]));
  throws("MEM_COPY_OVERLAP", rect(from, [1, 1, 0], [2, 2, 1]));
});

test("copies to, between and from images", (t) => {
  const { context, queue, buffer, image, contents } = open(t);
  const [from, to] = [buffer(Uint32Array.of(1, 2, 3, 4)), buffer(16)];
  const [a, b] = [image(2, 2), image(3, 2)];
  queue.enqueueCopyBufferToImage(from, a, 4, [1, 0], [1, 2]);
  queue.enqueueCopyImage(a, b, [1, 1], [2, 0], [1, 1]);
  queue.enqueueCopyImageToBuffer(b, to, [1, 0], [2, 1], 8);
  assert.deepEqual(contents(to, Uint32Array), [0, 0, 0, 3]);

  const floats = context.createImage(WebCL.MEM_READ_WRITE, { channelType: WebCL.FLOAT, width: 2, height: 2 });
  throws("IMAGE_FORMAT_MISMATCH", () => queue.enqueueCopyImage(a, floats, [0, 0], [0, 0], [1, 1]));
  throws("MEM_COPY_OVERLAP", () => queue.enqueueCopyImage(b, b, [0, 0], [1, 0], [2, 1]));
  throws("INVALID_VALUE", () => queue.enqueueCopyImage(a, b, [1, 0], [0, 0], [2, 1]));
  throws("INVALID_VALUE", () => queue.enqueueCopyImage(a, b, [0, 0, 0], [0, 0], [1, 1]));
  throws("INVALID_VALUE", () => queue.enqueueCopyBufferToImage(from, a, 4, [0, 0], [2, 2]));
  throws("INVALID_VALUE", () => queue.enqueueCopyBufferToImage(from, a, 0, [0, 0], [1]));
  throws("INVALID_VALUE", () => queue.enqueueCopyImageToBuffer(b, to, [0, 0], [3, 2], 0));
  throws("INVALID_VALUE", () => queue.enqueueCopyImageToBuffer(b, to, [0], [1, 1], 0));
});

for (const way of ["Read", "Write"]) {
  test(`enqueue${way}* keeps to both the memory object and the array`, (t) => {
    const { queue, buffer, image } = open(t);
    const [memory, picture, host] = [buffer(32), image(4, 4), new Uint32Array(4)];
    for (const blocking of [true, false]) {
      const range = (offset, bytes, array = host) => () => queue[`enqueue${way}Buffer`](memory, blocking, offset, bytes, array);
      const rect = (origin, hostOrigin, size, pitch) => () =>
        queue[`enqueue${way}BufferRect`](memory, blocking, origin, hostOrigin, size, 8, 0, pitch, 0, host);
      const pixels = (origin, size, pitch) => () => queue[`enqueue${way}Image`](picture, blocking, origin, size, pitch, host);
      for (const call of [
        range(20, 16),
        range(0, 20),
        range(0, 3),
        range(-4, 4),
        range(0, 4, host.buffer),
        rect([0, 4, 0], [0, 0, 0], [4, 1, 1], 0),
        rect([0, 0, 0], [16, 0, 0], [4, 1, 1], 0),
        rect([0, 0, 0], [0, 0, 0], [4, 2, 1], 6),
        rect([0, 0], [0, 0, 0], [4, 1, 1], 0),
        pixels([3, 0], [2, 1], 0),
        pixels([0, 0], [4, 2], 0),
        pixels([0, 0], [1, 2], 6),
        pixels([0, 0], null, 0),
      ]) {
        throws("INVALID_VALUE", call);
      }
    }
  });
}

/** Each command with valid arguments, up to its wait list. */
function commandsOf({ buffer, image }, kernel) {
  const [zero, one] = [[0, 0, 0], [4, 1, 1]];
  const transfers = ["Read", "Write"].flatMap((way) => [
    [`enqueue${way}Buffer`, `${way}_BUFFER`, [buffer(4), false, 0, 4, ramp(4)]],
    [`enqueue${way}BufferRect`, `${way}_BUFFER_RECT`, [buffer(4), false, zero, zero, one, 0, 0, 0, 0, ramp(4)]],
    [`enqueue${way}Image`, `${way}_IMAGE`, [image(1, 1), false, [0, 0], [1, 1], 0, ramp(4)]],
  ]);
  return [
    ...transfers,
    ["enqueueCopyBuffer", "COPY_BUFFER", [buffer(4), buffer(4), 0, 0, 4]],
    ["enqueueCopyBufferRect", "COPY_BUFFER_RECT", [buffer(4), buffer(4), zero, zero, one, 0, 0, 0, 0]],
    ["enqueueCopyImage", "COPY_IMAGE", [image(1, 1), image(1, 1), [0, 0], [0, 0], [1, 1]]],
    ["enqueueCopyImageToBuffer", "COPY_IMAGE_TO_BUFFER", [image(1, 1), buffer(4), [0, 0], [1, 1], 0]],
    ["enqueueCopyBufferToImage", "COPY_BUFFER_TO_IMAGE", [buffer(4), image(1, 1), 0, [0, 0], [1, 1]]],
    ["enqueueNDRangeKernel", "NDRANGE_KERNEL", [setArgs(kernel, buffer(4), Int32Array.of(1)), 1, null, [1], null]],
  ];
}

test("every command", async (t) => {
  const home = open(t);
  const { webcl, context, queue } = home;
  const abroad = webcl.createContext();

  for (const [method, type, args] of commandsOf(home, home.build(FILL).createKernel("fill"))) {
    await t.test(`${method} waits for its list, fills in its event and checks its objects`, async () => {
      const [gate, event] = [context.createUserEvent(), new WebCLEvent()];
      queue[method](...args, [gate], event);
      queue.flush();
      assert.equal(event.getInfo(WebCL.EVENT_COMMAND_TYPE), WebCL[`COMMAND_${type.toUpperCase()}`]);
      assert.ok(event.getInfo(WebCL.EVENT_COMMAND_EXECUTION_STATUS) > WebCL.RUNNING);
      gate.setStatus(WebCL.COMPLETE);
      await finished(queue);
      assert.equal(event.getInfo(WebCL.EVENT_COMMAND_EXECUTION_STATUS), WebCL.COMPLETE);

      throws("INVALID_EVENT", () => queue[method](...args, null, event));
      throws("INVALID_EVENT", () => queue[method](...args, null, gate));
      throws("INVALID_EVENT_WAIT_LIST", () => queue[method](...args, [new WebCLEvent()]));
      throws("INVALID_EVENT_WAIT_LIST", () => queue[method](...args, [released(event)]));
      throws("INVALID_EVENT_WAIT_LIST", () => queue[method](...args, gate));
      throws("INVALID_CONTEXT", () => queue[method](...args, [abroad.createUserEvent()]));
      throws("INVALID_CONTEXT", () => abroad.createCommandQueue()[method](...args));
      throws("INVALID_COMMAND_QUEUE", () => released(context.createCommandQueue())[method](...args));

      if (args[1] === false) {
        const block = (waitList) => () => queue[method](...args.with(1, true), waitList);
        throws("INVALID_EVENT_WAIT_LIST", block([context.createUserEvent()]));
        const failed = context.createUserEvent();
        failed.setStatus(-1);
        throws("EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST", block([failed]));
        await new Promise((resolve) => queue.finish(() => resolve(throws("INVALID_OPERATION", block(null)))));
      }

      const invalid = type === "NDRANGE_KERNEL" ? "INVALID_KERNEL" : "INVALID_MEM_OBJECT";
      throws(invalid, () => queue[method](...args.with(0, null)));
      throws(invalid, () => queue[method](...args.with(0, gate)));
      throws(invalid, () => queue[method](...args.with(0, released(args[0]))));
    });
  }
});

test("enqueueMarker, enqueueBarrier and enqueueWaitForEvents order commands", (t) => {
  const { webcl, context, queue, buffer, contents, marker } = open(t);
  const [memory, gate] = [buffer(1), context.createUserEvent()];
  queue.enqueueWaitForEvents([gate]);
  queue.enqueueBarrier();
  queue.enqueueWriteBuffer(memory, false, 0, 1, Uint8Array.of(5));
  const event = marker();
  queue.flush();
  assert.equal(event.getInfo(WebCL.EVENT_COMMAND_TYPE), WebCL.COMMAND_MARKER);
  assert.ok(event.getInfo(WebCL.EVENT_COMMAND_EXECUTION_STATUS) > WebCL.RUNNING);
  gate.setStatus(WebCL.COMPLETE);
  webcl.waitForEvents([event]);
  assert.deepEqual(contents(memory), [5]);

  throws("INVALID_EVENT", () => queue.enqueueMarker(event));
  throws("INVALID_EVENT", () => queue.enqueueMarker());
  throws("INVALID_VALUE", () => queue.enqueueWaitForEvents([]));
  throws("INVALID_EVENT_WAIT_LIST", () => queue.enqueueWaitForEvents([new WebCLEvent()]));
  throws("INVALID_CONTEXT", () => queue.enqueueWaitForEvents([webcl.createContext().createUserEvent()]));
});
