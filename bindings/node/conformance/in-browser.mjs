// Hosts the pages of the conformance suite in a real browser, one tab for each, through webcl-serve.

import { launch, serve } from "../scripts/browser.mjs";

/**
 * Runs in the page, before its scripts, and stands in for the suite's harness.
 * @param {import("./page.mjs").Settings} settings
 */
function prepare(settings) {
  /** @type {import("./run.mjs").Assertion[]} */
  const assertions = [];
  const page = /** @type {Record<string, any>} */ (globalThis);
  const selection = {
    isStrict: () => settings.strict,
    getwebCLPlatformIndex: () => settings.platform,
    getwebCLDevicesIndex: () => settings.devices,
  };
  // The first of a page's scripts asks for this, and by then there is a `webcl`.
  Object.defineProperty(page, "CLGlobalVariables", {
    get() {
      for (const name of settings.extensions.splice(0)) page.webcl.getPlatforms()[settings.platform].enableExtension(name);
      return { getInstance: () => selection };
    },
  });
  page.webclTestHarness = {
    assertions,
    /** @type {(page: string, passed: boolean, message: unknown) => unknown} */
    reportResults: (_page, passed, message) => assertions.push({ passed, message: String(message) }),
    notifyFinished: () => (page.webclTestHarness.isFinished = true),
    getPage: () => undefined,
  };
  page.addEventListener("error", (/** @type {{ message: string }} */ { message }) => assertions.push({ passed: false, message }));
  // As in Node, a page is over once its timers have run.
  const { setTimeout } = page;
  page.webclTestHarness.timers = 0;
  page.setTimeout = (/** @type {() => void} */ callback, delay = 0) => {
    page.webclTestHarness.timers += 1;
    return setTimeout(() => {
      page.webclTestHarness.timers -= 1;
      callback();
    }, delay * settings.timeScale);
  };
}

/**
 * @param {string} name
 * @param {string} suite
 * @param {number} timeout for one page, in milliseconds
 */
export async function openBrowser(name, suite, timeout) {
  const [server, browser] = [await serve([suite]), await launch(name)];
  return {
    /**
     * @param {import("./page.mjs").Settings} settings
     * @returns {Promise<import("./run.mjs").Assertion[]>}
     */
    async runPage(settings) {
      const tab = await browser.newPage();
      try {
        await tab.evaluateOnNewDocument(prepare, settings);
        await tab.goto(server.url + settings.page, { timeout });
        await tab.waitForFunction("webclTestHarness.isFinished && webclTestHarness.timers === 0", { timeout });
        return /** @type {import("./run.mjs").Assertion[]} */ (await tab.evaluate("webclTestHarness.assertions"));
      } catch (error) {
        return [{ passed: false, message: `the page never finished: ${error}` }];
      } finally {
        await tab.close();
      }
    },
    async close() {
      await browser.close();
      server.stop();
    },
  };
}
