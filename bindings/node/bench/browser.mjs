// Times WebCL in a headless browser: node bench/browser.mjs [chromium|firefox]
//
// No debugger is attached, since one slows every message. The page posts its report to a port instead.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { CHROMIUM_FLAGS, findBrowser, serve } from "../scripts/browser.mjs";

const [name = "chromium"] = process.argv.slice(2);
const program = findBrowser(name);
const server = await serve([fileURLToPath(new URL("browser", import.meta.url))], "release");
const collector = createServer().listen(0, "127.0.0.1");
await once(collector, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (collector.address());

const profile = await mkdtemp(join(tmpdir(), "webcl-bench-"));
const flags = name === "firefox" ? ["--headless", "--profile", profile] : [...CHROMIUM_FLAGS, `--user-data-dir=${profile}`];
const browser = spawn(program, [...flags, `${server.url}?report=${port}`], { stdio: "ignore" });
const exited = once(browser, "exit");
try {
  const [request] = await once(collector, "request", { signal: AbortSignal.timeout(300_000) });
  const report = await text(request);
  console.log(report);
  process.exitCode = report.startsWith("failed") ? 1 : 0;
} finally {
  browser.kill();
  server.stop();
  collector.close().closeAllConnections();
  await exited;
  await rm(profile, { recursive: true, maxRetries: 10 });
}
