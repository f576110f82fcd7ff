// The life of an isolated instance's processes, and what crosses to them.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { WebCL, WebCLEvent } from "webcl";
import { node, open, packageRoot, temporaryFolder, throws } from "../webcl/helpers.mjs";
import { childrenOf, describeChild, ENDLESS, inTime, isAlive, isolated, until } from "./support.mjs";

const PARENT = `
  const context = require("webcl").createWebCL({ isolate: true }).createContext();
  const program = context.createProgram(${JSON.stringify(ENDLESS)});
  program.build();
  const kernel = program.createKernel("k");
  kernel.setArg(0, context.createBuffer(1, 4));
  kernel.setArg(1, Int32Array.of(1));
  context.createCommandQueue().enqueueNDRangeKernel(kernel, 1, null, [1]);
  console.log("launched");
  process.stdin.on("data", (code) => eval(String(code)));`;

const endings = {
  "returns": (parent) => parent.stdin.end(),
  "exits": (parent) => parent.stdin.write("process.exit(3)"),
  "throws": (parent) => parent.stdin.write("throw 1"),
  "is killed": (parent) => parent.kill("SIGKILL"),
  "is killed with its group": (parent) => process.kill(-parent.pid, "SIGKILL"),
  "is killed while the worker is frozen": (parent, worker) => process.kill(worker, "SIGSTOP") && parent.kill("SIGKILL"),
};
for (const [way, end] of Object.entries(endings)) {
  test(`nothing is left when the parent ${way}`, inTime, async (t) => {
    const env = { ...process.env, TMPDIR: temporaryFolder(t) };
    const parent = spawn(process.execPath, ["-e", PARENT], { cwd: packageRoot, env, detached: true, stdio: ["pipe", "pipe", "ignore"] });
    t.after(() => parent.kill("SIGKILL"));
    await once(parent.stdout, "data");
    const { warden, worker, folder } = describeChild(childrenOf(parent.pid)[0]);
    assert.ok(folder.startsWith(env.TMPDIR) && readdirSync(folder).length > 0, "the driver has written its cache");
    end(parent, worker);
    await until(() => ![parent.pid, warden, worker].some(isAlive));
    assert.deepEqual(readdirSync(env.TMPDIR), []);
  });
}

test("an instance that is dropped ends its child", (t) => {
  const script = `
    const isRunning = () => require("fs").readdirSync(process.env.TMPDIR).length > 0;
    (() => void require("webcl").createWebCL({ isolate: true }).createContext())();
    console.log(isRunning());
    (function wait() { gc(); if (isRunning()) setTimeout(wait, 10); })();`;
  assert.equal(node(["--expose-gc", "-e", script], { env: { TMPDIR: temporaryFolder(t) } }), "true");
});

test("long transfers arrive whole, or not at all", (t) => {
  const { queue, buffer } = isolated(t);
  const [size, offset] = [(9 << 20) + 12, 1 << 20];
  const memory = buffer(offset + size);
  const data = Uint32Array.from({ length: size / 4 + 1 }, (_, i) => i + 1);
  const back = new Uint32Array(data.length);

  throws("INVALID_VALUE", () => queue.enqueueWriteBuffer(memory, true, offset + 4, size, data), /outside the buffer/);
  throws("INVALID_VALUE", () => queue.enqueueWriteBuffer(memory, true, offset, size - 1, data), /not a multiple/);
  queue.enqueueReadBuffer(memory, true, offset, size, back);
  assert.ok(back.every((value) => value === 0));

  queue.enqueueWriteBuffer(memory, true, offset, size, data);
  for (const event of [null, new WebCLEvent()]) {
    queue.enqueueReadBuffer(memory, true, offset, size, back.fill(0), null, event);
    assert.equal(back.findIndex((value, i) => value !== i + 1), back.length - 1);
  }
});

for (const isolate of [false, true]) {
  test(`one instance takes no object of another, with isolate ${isolate}`, (t) => {
    const [ours, theirs] = [0, 1].map(() => open(t, { isolate, timeLimit: undefined }));
    // In two children, these have the same numbers.
    const [own, foreign] = [ours.buffer(4), theirs.buffer(4)];
    const kernel = ours.build("kernel void k(global int *a) {}").createKernel("k");
    throws("INVALID_CONTEXT", () => ours.queue.enqueueReadBuffer(foreign, true, 0, 4, new Uint8Array(4)));
    throws("INVALID_CONTEXT", () => kernel.setArg(0, foreign));
    throws("INVALID_CONTEXT", () => ours.queue.enqueueWaitForEvents([theirs.marker()]));
    throws("INVALID_EVENT", () => ours.queue.enqueueMarker(theirs.marker()));
    throws("INVALID_DEVICE", () => ours.context.createCommandQueue(theirs.device));

    // An event that a refused command left empty is still anyone's.
    const event = new WebCLEvent();
    throws("INVALID_VALUE", () => ours.queue.enqueueCopyBuffer(own, ours.buffer(4), 0, 0, 8, null, event));
    theirs.queue.enqueueMarker(event);
    ours.webcl.waitForEvents([event]);
    assert.equal(event.getInfo(WebCL.EVENT_CONTEXT), theirs.context);
  });
}
