// Runs a checkout of KhronosGroup/WebCL-conformance against this package, one process for each page.

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join, posix, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createWebCL, WebCL } from "webcl";
import { deviations } from "./deviations.mjs";
import { openBrowser } from "./in-browser.mjs";

const USAGE = `usage: npm run conformance -- [OPTION]... SUITE [FILTER]...

Runs the pages of the checkout at SUITE whose paths contain a FILTER, or all of them.

  --browser NAME    run them in chromium or firefox, through webcl-serve, with the HTML extensions' pages
  --strict          compare the names of exceptions too
  --platform N      the platform to test, counted from 0; all of its devices are used
  --enable EXT      enable an extension before each page starts
  --time-scale N    multiply the pages' timers by N, for a slow or busy machine
  --verbose         print every assertion

Exits 0 if each failure is a listed deviation, 1 if not, and 2 on wrong usage.`;

const FOLDERS = ["bindingTesting", "functionalityTesting", "extension/KHR_fp16", "extension/KHR_fp64"];
const BROWSER_FOLDERS = ["extension/WEBCL_html_image", "extension/WEBCL_html_video"];
const PAGE_TIMEOUT_MS = 120_000;

/** @typedef {{ passed: boolean, message: string }} Assertion */

/**
 * @param {string} message
 * @returns {never}
 */
function usageError(message) {
  console.error(`${message}\n\n${USAGE}`);
  process.exit(2);
}

function parseCommandLine() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: {
        browser: { type: "string" },
        strict: { type: "boolean", default: false },
        platform: { type: "string", default: "0" },
        enable: { type: "string", multiple: true, default: [] },
        "time-scale": { type: "string", default: "1" },
        verbose: { type: "boolean", default: false },
      },
    });
  } catch (error) {
    return usageError(error instanceof Error ? error.message : String(error));
  }
}

/**
 * The pages of the folders that we run, as paths below `conformance/`.
 * @param {string} suite
 * @param {string[]} folders
 */
function findPages(suite, folders) {
  return folders.filter((folder) => existsSync(join(suite, "conformance", folder))).flatMap((folder) =>
    readdirSync(join(suite, "conformance", folder), { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(".html"))
      .map((file) => posix.join(folder, ...file.split(sep)))
      .sort(),
  );
}

/**
 * Runs a page. A crash, a hang or a page that never finishes counts as one more failed assertion.
 * @param {import("./page.mjs").Settings} settings
 * @returns {Assertion[]}
 */
function runPage(settings) {
  const host = fileURLToPath(new URL("page.mjs", import.meta.url));
  const child = spawnSync(process.execPath, [host, JSON.stringify(settings)], {
    stdio: ["ignore", "ignore", "pipe", "pipe"],
    encoding: "utf8",
    timeout: PAGE_TIMEOUT_MS,
    killSignal: "SIGKILL",
    maxBuffer: Infinity,
  });
  /** @type {import("./page.mjs").Report[]} */
  const reports = (child.output?.[3] ?? "").split("\n").filter(Boolean).map((line) => JSON.parse(line));
  const assertions = reports.filter((report) => "passed" in report);
  if (child.status !== 0) {
    const cause = child.error?.message ?? child.signal ?? `status ${child.status}`;
    assertions.push({ passed: false, message: `the page's process ended with ${cause}\n${child.stderr}` });
  } else if (!reports.some((report) => "finished" in report)) {
    assertions.push({ passed: false, message: "the page never finished" });
  }
  return assertions;
}

const { values: options, positionals } = parseCommandLine();
if (positionals.length === 0) usageError("no checkout of the suite was given");
const [given, ...filters] = positionals;
const suite = resolve(process.env.INIT_CWD ?? ".", given);
const folders = options.browser ? [...FOLDERS, ...BROWSER_FOLDERS] : FOLDERS;
const pages = findPages(suite, folders).filter((page) => filters.length === 0 || filters.some((part) => page.includes(part)));
if (pages.length === 0) usageError(`no page to run under ${join(suite, "conformance")}`);

const timeScale = Number(options["time-scale"]);
if (!(timeScale > 0)) usageError("--time-scale takes a number above zero");
const platformIndex = Number(options.platform);
const platform = createWebCL({ systemInfo: true }).getPlatforms()[platformIndex];
if (platform === undefined) usageError(`there is no OpenCL platform ${options.platform}`);
platform.enableExtension("WEBCL_system_info");
for (const name of options.enable) {
  if (!platform.getSupportedExtensions().includes(name)) usageError(`the platform has no extension ${name}`);
}
const devices = platform.getDevices();
for (const device of devices) {
  console.log(`device: ${device.getInfo(WebCL.DEVICE_NAME)}, driver ${device.getInfo(WebCL.DRIVER_VERSION)}`);
}

const browser = options.browser === undefined ? undefined : await openBrowser(options.browser, suite, PAGE_TIMEOUT_MS);
const pageCounts = { passed: 0, deviating: 0, empty: 0, failed: 0 };
const assertionCounts = { passed: 0, deviating: 0, failed: 0 };
for (const page of pages) {
  const assertions = await (browser?.runPage ?? runPage)({
    suite,
    page: `conformance/${page}`,
    strict: options.strict,
    platform: platformIndex,
    devices: devices.map((_, index) => index),
    extensions: options.enable,
    timeScale,
  });

  // A deviation excuses one assertion only.
  const unused = new Set(deviations.filter((entry) => entry.page === page && (options.strict || !entry.strictOnly)));
  const outcomes = assertions.map(({ passed, message }) => {
    if (passed) return /** @type {const} */ ("passed");
    const deviation = [...unused].find((entry) => message.includes(entry.assertion));
    return deviation !== undefined && unused.delete(deviation) ? "deviating" : "failed";
  });

  const worst = /** @type {const} */ (["failed", "deviating", "passed"]).find((kind) => outcomes.includes(kind));
  pageCounts[worst ?? "empty"] += 1;
  console.log(`${(worst ?? "empty").padEnd(9)} ${page} (${assertions.length})`);
  outcomes.forEach((outcome, index) => {
    assertionCounts[outcome] += 1;
    if (outcome !== "passed" || options.verbose) console.log(`    ${outcome}: ${assertions[index].message}`);
  });
}
await browser?.close();

console.log(`
mode: ${options.strict ? "strict" : "relaxed"}
pages: ${pageCounts.passed} passed, ${pageCounts.deviating} with listed deviations, \
${pageCounts.empty} with nothing to assert on this device, ${pageCounts.failed} failed
assertions: ${assertionCounts.passed} passed, ${assertionCounts.deviating} listed deviations, \
${assertionCounts.failed} failed`);
process.exitCode = pageCounts.failed === 0 ? 0 : 1;
