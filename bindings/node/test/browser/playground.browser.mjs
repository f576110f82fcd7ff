import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { childrenOf, temporaryFolder, until } from "../system.mjs";
import { BROWSER, inTime, server, visit } from "./support.mjs";

test("the playground", inTime, async (t) => {
  const { url, pid } = await server(t, "--time-limit", "600000");
  const page = await visit(t, url);

  const texts = (selector) => page.$$eval(selector, (elements) => elements.map((element) => element.textContent));
  const shows = (selector, pattern) => page.waitForFunction(
    (selector, source) => new RegExp(source).test(document.querySelector(selector)?.textContent), { polling: 20 }, selector, pattern.source);
  const outcome = async () => {
    await shows("#status", /^(?!Running…|This is the picture)./);
    return (await texts("#status"))[0];
  };
  const choose = async (name, summary) => {
    await page.select("#example", name);
    await Promise.all([shows("#status", /^This is the picture/), shows("#summary", summary)]);
  };
  const withControl = async (key) => {
    await page.keyboard.down("Control");
    await page.keyboard.press(key);
    await page.keyboard.up("Control");
  };
  const run = () => withControl("Enter").then(outcome);
  const replaceText = async (source) => {
    await page.focus("#editor .cm-content");
    await withControl("a");
    await page.keyboard.type(source);
  };
  const row = (y) => page.$eval("#result", (canvas, y) => [...canvas.getContext("2d").getImageData(0, y, canvas.width, 1).data], y);
  const TIME = /^Ran 640 × 480 work-items in [\d.]+ ms/m;

  await t.test("opens on a filter that has run, with a verdict for each access", async () => {
    assert.match(await outcome(), TIME);
    assert.deepEqual((await row(0)).filter((value) => ![40, 110, 185, 255].includes(value)), []);
    await shows("#summary", /^Accepted: 3 proven, 4 proven at launch$/);
    assert.deepEqual(await texts("#editor .access.proven"), ["x", "y", "z"].map((lane) => `shades[here.${lane} / 64]`));
    await page.click("#show-safe");
    await shows("#safe:not([hidden])", /brightness/);
    await page.click("#show-safe");
  });

  await t.test("draws a fractal", async () => {
    await choose("A fractal", /^Accepted: 1 proven at launch$/);
    const picture = await row(400);
    assert.match(await run(), TIME);
    assert.ok(new Set(await row(400)).size > 3 * new Set(picture).size);
  });

  await t.test("moves to the fast transport", { skip: BROWSER === "firefox" && "its workers have no relay" }, async () => {
    const workers = page.workers().filter((worker) => worker.url().endsWith("playground-worker.js"));
    const countCalls = () => Promise.all(workers.map((worker) => worker.evaluate(() => {
      const calls = performance.getEntriesByType("resource").filter(({ name }) => name.includes("/call?"));
      performance.clearResourceTimings();
      return calls.length;
    })));
    assert.ok((await countCalls()).some((count) => count > 0));
    do await run();
    while ((await countCalls()).some((count) => count > 0));
  });

  await t.test("shows an access that stays checked", async () => {
    await choose("An index from data", /1 checked$/);
    assert.deepEqual(await texts("#editor .access.checked"), ["in[y * width + x + shift]"]);
    assert.match(await run(), /^Ran /);
  });

  await t.test("shows an off-by-one at its line", async () => {
    await choose("An off-by-one", /^Accepted: 2 proven at launch$/);
    const last = await row(479);
    assert.match(await run(), /^Line 6: stray read of 4 bytes at offset \d+ of `in`/);
    assert.deepEqual(await texts("#editor .flaw"), ["in[(height - y) * width + x]"]);
    assert.deepEqual([new Set(await row(0)), await row(1)], [new Set([0]), last]);
  });

  await t.test("marks a forbidden construct, and marks what is typed, as text", async () => {
    await choose("A forbidden construct", /^Rejected: 1 error$/);
    assert.deepEqual(await texts("#editor .flaw"), ["goto"]);
    assert.match(await run(), /WebCL does not allow `goto`/);

    await replaceText("#error <img src=x>");
    await shows("#editor .inline", /<img src=x>/);
    assert.match(await run(), /<img src=x>/);
    assert.deepEqual(await texts('img[src="x"]'), []);
    await replaceText("/* 😀 */ kernel void k() { missing; }");
    await shows("#editor .flaw", /^missing$/);
  });

  await t.test("stops an endless loop on request", async () => {
    await choose("An endless loop", /^Accepted/);
    await page.click("#run");
    await until(() => childrenOf(pid).length === 2);
    await page.click("#stop");
    assert.equal(await outcome(), "Stopped.");
    await until(() => childrenOf(pid).length === 1);
  });

  await t.test("takes the visitor's picture", async (t) => {
    await choose("An image filter", /^Accepted: 3/);
    const [picture, wide, other] = ["grey.png", "wide.png", "<b>.png"].map((name) => join(temporaryFolder(t), name));
    const grey = (width, height) => page.evaluate((width, height) => {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      Object.assign(canvas.getContext("2d"), { fillStyle: "#646464" }).fillRect(0, 0, 2, 1);
      return canvas.toDataURL().split(",")[1];
    }, width, height);
    writeFileSync(picture, await grey(2, 1), "base64");
    writeFileSync(wide, await grey(2048, 4), "base64");
    writeFileSync(other, "text");
    await (await page.$("#picture")).uploadFile(picture);
    assert.match(await outcome(), /^Ran 2 × 1 /);
    assert.deepEqual(await row(0), [110, 110, 110, 255, 110, 110, 110, 255]);
    await (await page.$("#picture")).uploadFile(wide);
    await shows("#status", /^Ran 1024 × 2 /);
    await (await page.$("#picture")).uploadFile(other);
    await shows("#status", /^<b>.png is not a picture/);
  });

  await t.test("fits a phone, and the keyboard reaches everything", async () => {
    await page.setViewport({ width: 320, height: 600 });
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 320));
    await page.focus("#example");
    const reached = [];
    while (reached.length < 5) {
      await page.keyboard.press("Tab");
      reached.push(await page.evaluate(() => document.activeElement.closest("[id]").id));
    }
    assert.deepEqual(reached, ["run", "show-safe", "editor", "picture", "remarks"]);
    assert.deepEqual(page.log.filter((line) => line.startsWith("uncaught") && !line.includes("ws://")), []);
  });

  await t.test("says when an endless loop has run past the time limit", async (t) => {
    await page.goto((await server(t, "--time-limit", "3000")).url);
    await choose("An endless loop", /^Accepted/);
    assert.match(await run(), /a launch ran past the time limit of 3000 ms/);
  });
});
