// A back end that lies, in place of a child that has been taken over.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openWebCL } from "../../dist/webcl/root.js";
import { inTime, until } from "./support.mjs";

test("a failure that nobody is there to catch loses the instance", inTime, async () => {
  let [lastId, isClosed] = [0, false];
  const refusal = JSON.stringify({ Err: { name: "INVALID_VALUE", message: "a lie", lost: false } });
  const backend = {
    call(request) {
      const [name] = Object.keys(JSON.parse(request));
      if (name === "ended_reads") return refusal;
      return JSON.stringify({ Ok: ["platforms", "devices"].includes(name) ? [++lastId] : ++lastId });
    },
    close: () => (isClosed = true),
  };
  const context = openWebCL(() => backend, {}).createContext();
  const queue = context.createCommandQueue();
  queue.enqueueReadBuffer(context.createBuffer(1, 4), false, 0, 4, new Int32Array(1));
  await until(() => isClosed);
  assert.throws(() => queue.flush(), { name: "WEBCL_IMPLEMENTATION_FAILURE", message: /is lost: a lie/ });
});
