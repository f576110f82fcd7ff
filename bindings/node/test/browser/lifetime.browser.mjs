// Each page's process: its limits, and its end.

import assert from "node:assert/strict";
import { test } from "node:test";
import { childrenOf, isAlive, until } from "../system.mjs";
import { BROWSER, inTime, PAGES, server, visit } from "./support.mjs";

function startEndless() {
  const { context, buffer, launch, queue } = kit.open();
  const told = new Promise((resolve) => context.createUserEvent().setCallback(WebCL.COMPLETE, (_, error) => resolve(String(error))));
  globalThis.endless = { queue, told };
  // On a busy machine the time may run out already here, while the driver compiles.
  kit.thrown(() => launch("kernel void k(volatile global int *a) { while (*a == 0) {} }", buffer(new Int32Array(1)), 1));
}

function roundTrip() {
  const { buffer, contents } = kit.open();
  return contents(buffer(Uint8Array.of(5)));
}

test("a page runs past its time while another goes on", inTime, async (t) => {
  const { url } = await server(t, "--time-limit", "4000", PAGES);
  const [other, late] = [await visit(t, url), await visit(t, url)];
  await other.evaluate(() => void (globalThis.kept = kit.open()));
  await late.evaluate(startEndless);
  const blocked = late.evaluate("kit.thrown(() => endless.queue.finish())");
  assert.deepEqual(await other.evaluate(roundTrip), [5]);

  const LATE = /OUT_OF_RESOURCES: this WebCL instance is lost: a launch ran past the time limit of 4000 ms/;
  assert.match(await blocked, LATE);
  assert.match(await late.evaluate("endless.told"), LATE);
  await until(() => late.log.some((line) => LATE.test(line)));
  assert.deepEqual(await other.evaluate("kept.contents(kept.buffer(Uint8Array.of(6)))"), [6]);
  await late.reload();
  assert.deepEqual(await late.evaluate(roundTrip), [5]);
});

test("a page's process ends with the page, and frees its place", inTime, async (t) => {
  const { url, pid } = await server(t, "--max-pages", "1", "--time-limit", "600000", "--memory-limit", "16", PAGES);
  const page = await visit(t, url);
  assert.deepEqual(childrenOf(pid), []);

  const leavings = [() => page.reload(), () => page.goto(`${url}?elsewhere`), () => page.evaluate(() => webcl.close())];
  for (const leave of leavings) {
    await page.evaluate(roundTrip);
    const [warden, ...others] = childrenOf(pid);
    assert.ok(isAlive(warden) && others.length === 0);
    await leave();
    await until(() => !isAlive(warden));
  }

  await page.reload();
  assert.match(await page.evaluate(() => kit.thrown(() => kit.open().context.createBuffer(WebCL.MEM_READ_WRITE, 17 << 20))), /^MEM_OBJECT_ALLOCATION_FAILURE/);
  await page.evaluate(startEndless);
  const second = await visit(t, url);
  assert.match(await second.evaluate(() => kit.thrown(kit.open)), /^OUT_OF_RESOURCES: .*close one, or raise --max-pages/);
  await page.close();
  await until(() => childrenOf(pid).length === 0);
  assert.deepEqual(await second.evaluate(roundTrip), [5]);
});

test("a page that has gone makes no call, as its finalizers would", inTime, async (t) => {
  const page = await visit(t, (await server(t, PAGES)).url);
  const thrown = await page.evaluate(async (hasRelay) => {
    const frame = document.body.appendChild(Object.assign(document.createElement("iframe"), { src: "/" }));
    await new Promise((resolve) => (frame.onload = resolve));
    const { kit } = frame.contentWindow;
    const { queue } = kit.open();
    if (hasRelay) await kit.relayed();
    frame.remove();
    try {
      return queue.finish();
    } catch (error) {
      return error.message;
    }
  }, BROWSER !== "firefox");
  assert.match(thrown, /lost: its page is closing/);
});

test("a page is told when the server goes", inTime, async (t) => {
  const { url, pid, stop } = await server(t, PAGES);
  const page = await visit(t, url);
  await page.evaluate(() => {
    globalThis.told = new Promise((resolve) => kit.open().context.createUserEvent().setCallback(WebCL.COMPLETE, (_, error) => resolve(String(error))));
  });
  const [warden] = childrenOf(pid);
  stop();
  assert.match(await page.evaluate("told"), /lost: (its connection to webcl-serve has closed|webcl-serve cannot be reached)/);
  assert.match(await page.evaluate(() => kit.thrown(kit.open)), /lost: (its connection to webcl-serve has closed|webcl-serve cannot be reached)/);
  await until(() => !isAlive(warden));
});

test("a page of another origin gets nothing from the server", inTime, async (t) => {
  const [ours, theirs] = [await server(t, PAGES), await server(t, PAGES)];
  const [, token] = /"([0-9a-f]{32})"/.exec(await (await fetch(`${ours.url}.webcl/webcl.js`)).text());
  const page = await visit(t, theirs.url);
  const reached = await page.evaluate((url, token) => {
    const succeeds = (target) => new Promise((resolve) => {
      target.onload = target.onopen = () => resolve(true);
      target.onerror = () => resolve(false);
    });
    return Promise.all([
      succeeds(document.head.appendChild(Object.assign(document.createElement("script"), { src: `${url}.webcl/webcl.js` }))),
      succeeds(new WebSocket(`${url.replace("http", "ws")}.webcl/api/calls?token=${token}`)),
      fetch(`${url}.webcl/api/open?token=${token}`, { method: "POST", mode: "no-cors" }).then(() => true, () => false),
    ]);
  }, ours.url, token);
  assert.deepEqual([reached, childrenOf(ours.pid)], [[false, false, false], []]);
});
