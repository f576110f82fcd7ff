// These tests drive a headless browser through webcl-serve: Chromium, unless WEBCL_BROWSER is firefox.

import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { launch, serve } from "../../scripts/browser.mjs";

export const PAGES = fileURLToPath(new URL("pages", import.meta.url));
export const BROWSER = process.env.WEBCL_BROWSER ?? "chromium";

/** Far above what anything takes, so that only a hang fails on a busy machine. */
export const inTime = { timeout: 180_000 };

let browser;
after(async () => (await browser)?.close());

/** A server that ends with the test. */
export async function server(t, ...args) {
  const started = await serve(args);
  t.after(started.stop);
  return started;
}

/** A tab that closes with the test. Its `log` has what reached the console, and what was thrown. */
export async function visit(t, url) {
  const page = await (await (browser ??= launch(BROWSER))).newPage();
  t.after(() => page.isClosed() || page.close());
  page.setDefaultTimeout(inTime.timeout);
  page.log = [];
  page.on("console", (message) => page.log.push(`${message.type()}: ${message.text()}`));
  page.on("pageerror", (error) => page.log.push(`uncaught: ${error}`));
  await page.goto(String(url));
  return page;
}
