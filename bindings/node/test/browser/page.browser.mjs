// The API, in pages and workers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../system.mjs";
import { BROWSER, inTime, PAGES, server, visit } from "./support.mjs";

const TRANSFERS = {
  long: [7, true, 7],
  box: [9, 9, 9, 9, 2, 3, 9, 5, 6],
  later: [4, 50, 0],
  small: [1, 2, 3, 4, 50, 60],
  tooShort: "INVALID_VALUE",
};

test("a page", inTime, async (t) => {
  const { url } = await server(t, PAGES);
  const page = await visit(t, url);

  await t.test("blocks and throws while it is parsed, and is otherwise as it was written", async (t) => {
    const parsing = await visit(t, `${url}parsing.html`);
    const { first, scripts, results, ...rest } = await parsing.evaluate(
      "({ first, scripts, results, mode: document.compatMode, title: document.title, lang: document.documentElement.lang })",
    );
    assert.ok(first > 0);
    assert.equal(scripts, 1);
    assert.deepEqual([results.squares, results.transfers], [[1, 4, 9], TRANSFERS]);
    assert.match(results.thrown, /^INVALID_BUFFER_SIZE: /);
    assert.deepEqual(rest, { mode: "CSS1Compat", title: "Häme", lang: "fi" });
    assert.deepEqual(parsing.log, []);
  });

  await t.test("moves to the fast transport", { skip: BROWSER === "firefox" && "its workers' sockets need the page's thread" }, async () => {
    const [requests, transfers] = await page.evaluate(async () => {
      await kit.relayed();
      let transfers;
      return [kit.requestsIn(() => (transfers = kit.transfers())), transfers];
    });
    assert.deepEqual([requests, transfers], [0, TRANSFERS]);
  });

  await t.test("gets callbacks, in which nothing blocks", async () => {
    const seen = await page.evaluate(async () => {
      const { context, queue, buffer } = kit.open();
      const [gate, event, array, order] = [context.createUserEvent(), new WebCLEvent(), new Uint8Array(1), []];
      await new Promise((resolve) => context.createProgram("kernel void k() {}").build(null, null, resolve));
      queue.enqueueReadBuffer(buffer(Uint8Array.of(8)), false, 0, 1, array, [gate], event);
      const called = new Promise((resolve) => event.setCallback(WebCL.COMPLETE, (given) => {
        order.push(given === event, array[0], kit.thrown(() => queue.finish()).split(":")[0]);
        resolve();
      }));
      gate.setStatus(WebCL.COMPLETE);
      order.push("returned");
      await Promise.all([called, new Promise((resolve) => webcl.waitForEvents([event], resolve))]);
      return order;
    });
    assert.deepEqual(seen, ["returned", true, 8, "INVALID_OPERATION"]);
  });

  await t.test("has workers that are given the API", async () => {
    const result = await page.evaluate(() => new Promise((resolve, reject) => {
      Object.assign(new Worker("worker.js"), { onmessage: ({ data }) => resolve(data), onerror: ({ message }) => reject(message) });
    }));
    assert.deepEqual(result, { isStrict: true, squares: [1, 4, 9], transfers: TRANSFERS, source: "kernel void empty() {}\n" });
  });

  await t.test("has workers that declare the script's names, as modules too", async () => {
    const results = await page.evaluate(() => Promise.all([["names.js?a=%22"], ["module.js", { type: "module" }]].map((args) => new Promise((resolve, reject) => {
      Object.assign(new Worker(...args), { onmessage: ({ data }) => resolve(data), onerror: ({ message }) => reject(message) }).postMessage(7);
    }))));
    assert.deepEqual(results, [[[7], "own", "?a=%22"], [7]]);
  });

  await t.test("has workers that nest a relay, except in Firefox, which that can hang", async () => {
    const nested = await page.evaluate(() => new Promise((resolve) => {
      const source = `let made = 0; Worker = class { constructor() { made++; } postMessage() {} };
        importScripts("${location.origin}/.webcl/webcl.js"); postMessage(made);`;
      new Worker(URL.createObjectURL(new Blob([source]))).onmessage = ({ data }) => resolve(data);
    }));
    assert.equal(nested, BROWSER === "firefox" ? 0 : 1);
  });

  await t.test("has no service worker", async () => {
    const outcome = await page.evaluate(() => navigator.serviceWorker.register("kit.js").then(() => "registered", String));
    // Firefox does not name the status.
    assert.match(outcome, BROWSER === "firefox" ? /^TypeError: ServiceWorker script/ : /403/);
  });

  await t.test("has frames in XHTML, with a policy, or that include it by hand", async () => {
    const results = await page.evaluate(() => Promise.all([
      { src: "entities.xhtml" },
      { src: "policy.html" },
      { srcdoc: '<script>function loadKernel() {} var webcl;</script><script src="/.webcl/webcl.js"></script>' },
    ].map(async (source) => {
      const frame = document.body.appendChild(Object.assign(document.createElement("iframe"), source));
      await new Promise((resolve) => (frame.onload = resolve));
      try {
        return [frame.contentDocument.title, frame.contentWindow.webcl.getPlatforms().length > 0];
      } catch (error) {
        return error.message;
      } finally {
        frame.remove();
      }
    })));
    const refusal = "webcl-serve cannot be reached; the page's Content-Security-Policy must allow connect-src 'self'";
    assert.deepEqual(results, [["a > b", true], refusal, ["", true]]);
  });

  await t.test("has modules that import it by hand", async () => {
    const transfers = await page.evaluate(() => new Promise((resolve, reject) => {
      const source = `import "${origin}/.webcl/webcl.js"; import "${origin}/kit.js"; postMessage(kit.transfers());`;
      // Kept, or the collector may end it while it loads.
      const worker = globalThis.kept = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })), { type: "module" });
      Object.assign(worker, { onmessage: ({ data }) => resolve(data), onerror: ({ message }) => reject(message) });
    }));
    assert.deepEqual(transfers, TRANSFERS);
  });

  await t.test("has GPU and loadKernel", async () => {
    const results = await page.evaluate(async () => {
      const kernel = new GPU({ mode: "gpu" }).createKernel("function (a) { return a[this.thread.x] * 2; }", { output: [3] });
      const missing = await loadKernel("missing.cl").catch(String);
      return [[...kernel([1, 2, 3])], await loadKernel("inline"), await loadKernel("empty.cl"), missing];
    });
    assert.match(results.pop(), /cannot load the kernel "missing.cl": the server answered 404/);
    assert.deepEqual(results, [[2, 4, 6], "kernel void inline_one() {}", "kernel void empty() {}\n"]);
  });

  await t.test("shows build errors and faults in the console, with their lines", async () => {
    const logged = (pattern) => page.log.filter((line) => pattern.test(line)).length;
    await page.evaluate(() => {
      const { context, buffer, launch, queue } = kit.open();
      kit.thrown(() => context.createProgram("kernel void k() {\n  goto sync;\n sync:; }").build());
      context.createProgram("kernel void k() {\n  goto later;\n later:; }").build(null, null, () => {});
      launch("kernel void k(global char *a) {\n  a[get_global_id(0) + 1] = 1;\n}", buffer(new Uint8Array(4)), 4);
      globalThis.faulted = queue;
    });
    await until(() => logged(/^error: BUILD_PROGRAM_FAILURE[^]*2 \| +goto (sync|later);/) === 2);
    await until(() => logged(/^warn: .*stray write[^]*2 \| +a\[get_global_id\(0\) \+ 1\] = 1;/) === 1);
    assert.deepEqual(await page.evaluate("faulted.takeFaults().map(({ line, offset }) => [line, offset])"), [[2, 4]]);
  });

  await t.test("is told of an array or a text that is too long for a message, and goes on", async () => {
    const [thrown, after] = await page.evaluate(() => {
      const { context, queue, buffer, contents } = kit.open();
      const [memory, huge] = [buffer(Uint8Array.of(3)), new Uint8Array((256 << 20) + 8)];
      const write = () => queue.enqueueWriteBuffer(memory, true, 0, huge.length, huge);
      const read = () => queue.enqueueReadBuffer(memory, true, 0, huge.length, huge);
      return [[write, read, () => context.createProgram(" ".repeat(64 << 20))].map(kit.thrown), contents(memory)];
    });
    for (const text of thrown) assert.match(text, /^OUT_OF_HOST_MEMORY: one call can move at most 256 MiB/);
    assert.deepEqual(after, [3]);
  });
});

test("what a page learns of the device is the server's choice", inTime, async (t) => {
  const describe = async (...args) => (await visit(t, (await server(t, ...args, PAGES)).url)).evaluate(() => {
    const [device] = webcl.getPlatforms()[0].getDevices();
    const isUnmasked = webcl.enableExtension("WEBCL_system_info");
    const names = [WebCL.DEVICE_NAME, WebCL.DEVICE_TYPE, WebCL.DEVICE_MAX_WORK_GROUP_SIZE];
    const sharing = kit.thrown(() => webcl.createContext(Object.create(WebGLRenderingContext.prototype)));
    return [isUnmasked, ...names.map((name) => device.getInfo(name)), webcl.enableExtension("KHR_gl_sharing"), sharing.split(":")[0]];
  });
  assert.deepEqual(await describe("--cpu-as-gpu"), [false, "WebCL GPU", 4, 256, false, "WEBCL_EXTENSION_NOT_ENABLED"]);
  const [isUnmasked, name, type, group] = await describe("--system-info");
  assert.ok(isUnmasked && !name.startsWith("WebCL") && type === 2 && group > 256, name);
});
