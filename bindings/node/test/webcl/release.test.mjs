import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { WebCL } from "webcl";
import { FILL, finished, node, open, packageRoot, setArgs, throws } from "./helpers.mjs";

/** One object of each kind, with a query that it answers and the exception for when it is released. */
function populate({ context, queue, build, buffer, image, marker }) {
  const program = build(FILL);
  return [
    [program.createKernel("fill"), WebCL.KERNEL_NUM_ARGS, "INVALID_KERNEL"],
    [program, WebCL.PROGRAM_SOURCE, "INVALID_PROGRAM"],
    [buffer(4), WebCL.MEM_SIZE, "INVALID_MEM_OBJECT"],
    [buffer(4).createSubBuffer(WebCL.MEM_READ_ONLY, 0, 2), WebCL.MEM_SIZE, "INVALID_MEM_OBJECT"],
    [image(1, 1), WebCL.MEM_SIZE, "INVALID_MEM_OBJECT"],
    [context.createSampler(false, WebCL.ADDRESS_CLAMP, WebCL.FILTER_NEAREST), WebCL.SAMPLER_FILTER_MODE, "INVALID_SAMPLER"],
    [marker(), WebCL.EVENT_COMMAND_TYPE, "INVALID_EVENT"],
    [context.createUserEvent(), WebCL.EVENT_COMMAND_TYPE, "INVALID_EVENT"],
    [queue, WebCL.QUEUE_PROPERTIES, "INVALID_COMMAND_QUEUE"],
    [context, WebCL.CONTEXT_NUM_DEVICES, "INVALID_CONTEXT"],
  ];
}

test("release ends one object, and may be repeated", (t) => {
  for (const [object, query, error] of populate(open(t)).reverse()) {
    assert.notEqual(object.getInfo(query), undefined);
    object.release();
    throws(error, () => object.getInfo(query), /released/);
    object.release();
  }
});

for (const owner of ["context", "webcl"]) {
  test(`${owner}.releaseAll ends its own objects`, (t) => {
    const [cl, bystander] = [open(t), open(t)];
    const sibling = cl.webcl.createContext();
    const objects = populate(cl);
    cl[owner].releaseAll();
    for (const [object, query, error] of objects) {
      throws(error, () => object.getInfo(query));
      object.release();
    }
    assert.deepEqual(bystander.contents(bystander.buffer(1)), [0]);
    if (owner === "context") assert.equal(sibling.getInfo(WebCL.CONTEXT_NUM_DEVICES), 1);
    else throws("INVALID_CONTEXT", () => sibling.createUserEvent());
  });
}

test("a pending command keeps what has been released", async (t) => {
  const { context, queue, build, buffer, contents } = open(t);
  const [program, scratch, out, gate] = [build(FILL), buffer(8), buffer(8), context.createUserEvent()];
  const kernel = setArgs(program.createKernel("fill"), scratch, Int32Array.of(6));
  queue.enqueueNDRangeKernel(kernel, 1, null, [2], null, [gate]);
  queue.enqueueCopyBuffer(scratch, out, 0, 0, 8);
  for (const object of [kernel, program, scratch, context]) object.release();
  gate.setStatus(WebCL.COMPLETE);
  await finished(queue);
  assert.deepEqual(contents(out, Int32Array), [6, 6]);
  assert.equal(out.getInfo(WebCL.MEM_CONTEXT), context);
});

test("rounds of create, launch and release hold memory flat", () => {
  // An isolated instance's objects are not in the process that is measured.
  const rounds = process.env.WEBCL_ISOLATE === "1" ? "20000" : "100000";
  // The space for young objects is fixed, since the engine would double it several times.
  // And malloc keeps what it has: giving it back moves the readings by up to a megabyte either way.
  const env = { MALLOC_TRIM_THRESHOLD_: String(2 ** 30) };
  const usage = JSON.parse(node(["--expose-gc", "--max-semi-space-size=1", "test/webcl/programs/rounds.mjs", rounds], { env }));
  for (const [name, bytes] of Object.entries(usage)) {
    // The engine enlarges its heap once or twice, by a few megabytes. A leak shows in most tenths:
    // one of 16 bytes a round adds 160 kB to each.
    const steps = bytes.slice(1).map((now, index) => now - bytes[index]);
    assert.ok(steps.toSorted((a, b) => a - b)[4] < 100_000, `${name} memory keeps growing: ${bytes}`);
    assert.ok(bytes.at(-1) - bytes[0] < 8_000_000, `${name} memory grew: ${bytes}`);
  }
});

test("the collector frees what a program forgets, but not what a kernel uses", () => {
  assert.equal(node(["--expose-gc", "test/webcl/programs/forgetful.mjs"]), "freed, and the kernel gave 6");
});

test("workers use WebCL side by side, and may be ended with work pending", async () => {
  const results = [1, 2, 3].map(async (value) => {
    const worker = new Worker(`${packageRoot}/test/webcl/programs/worker.mjs`, { workerData: value });
    const [result] = await once(worker, "message");
    await worker.terminate();
    return result;
  });
  assert.deepEqual(await Promise.all(results), [[1, 1], [2, 2], [3, 3]]);
});

test("a process may exit with work pending", () => {
  const script = `
    const { webcl, WebCL } = require("webcl");
    const context = webcl.createContext(), queue = context.createCommandQueue();
    queue.enqueueReadBuffer(context.createBuffer(WebCL.MEM_READ_WRITE, 4), false, 0, 4, new Uint8Array(4), [context.createUserEvent()]);
    context.createProgram(${JSON.stringify(FILL)}).build(null, null, () => {});
    process.exit(7);`;
  assert.equal(node(["-e", script], { status: 7 }), "");
});

test("a process that ends while a first launch is compiling has its own status", () => {
  for (const [way, status] of Object.entries({ exit: 7, throw: 1, return: 7, worker: 7 })) {
    for (const delay of ["0", "30"]) node(["test/webcl/programs/hasty.mjs", way, delay], { status });
  }
});
