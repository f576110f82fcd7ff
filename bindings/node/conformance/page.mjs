// Hosts one page of the conformance suite in this process: node page.mjs SETTINGS
//
// The page runs in the main realm, so the arrays that WebCL returns are the page's own. Each report
// is written at once as a line of JSON to descriptor 3, so that a crash loses none of them.

import { readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { runInThisContext } from "node:vm";
import { installGlobals, webcl } from "webcl";

/**
 * @typedef {object} Settings
 * @property {string} suite the root of the checkout
 * @property {string} page the page's path below that root
 * @property {boolean} strict whether the names of exceptions are compared
 * @property {number} platform
 * @property {number[]} devices
 * @property {string[]} extensions those to enable before the page starts
 * @property {number} timeScale what the page's timers are multiplied by
 *
 * @typedef {{ passed: boolean, message: string } | { finished: true }} Report
 */

/** @type {Settings} */
const settings = JSON.parse(process.argv[2]);

// Only a base for resolving references, which cannot climb above its root. Nothing is fetched.
const location = new URL(settings.page, "suite://checkout/");

/** @param {Report} report */
function send(report) {
  writeSync(3, `${JSON.stringify(report)}\n`);
}

/** @param {unknown} error */
function reportUncaught(error) {
  send({ passed: false, message: `uncaught ${error instanceof Error ? error : JSON.stringify(error)}` });
}

/** @param {string} reference */
function read(reference) {
  return readFileSync(join(settings.suite, new URL(reference, location).pathname), "utf8");
}

/** As much of an element as the pages use: output is dropped, and an appended script runs. */
class Element {
  src = "";

  /** @param {string} tagName */
  constructor(tagName) {
    this.tagName = tagName.toUpperCase();
  }

  /** @param {Element} child */
  appendChild(child) {
    if (child.tagName === "SCRIPT") setImmediate(() => runInThisContext(read(child.src), child.src));
    return child;
  }
}

/** Synchronous requests for files of the suite. */
class XMLHttpRequest {
  readyState = 0;
  status = 0;
  responseText = "";
  #reference = "";

  /**
   * @param {string} _method
   * @param {string} reference
   */
  open(_method, reference) {
    this.#reference = reference;
  }

  send() {
    this.responseText = read(this.#reference);
    this.status = 200;
    this.readyState = 4;
  }
}

const realSetTimeout = setTimeout;
const selection = {
  isStrict: () => settings.strict,
  getwebCLPlatformIndex: () => settings.platform,
  getwebCLDevicesIndex: () => settings.devices,
};

for (const name of settings.extensions) webcl.getPlatforms()[settings.platform].enableExtension(name);
installGlobals();
Object.assign(globalThis, {
  window: globalThis,
  top: { CLGlobalVariables: { getInstance: () => selection } },
  parent: {
    webclTestHarness: {
      /** @type {(page: string, passed: boolean, message: unknown) => void} */
      reportResults: (_page, passed, message) => send({ passed, message: String(message) }),
      notifyFinished: () => send({ finished: true }),
      getPage: () => undefined,
    },
  },
  location,
  document: {
    body: new Element("body"),
    createElement: (/** @type {string} */ tagName) => new Element(tagName),
    getElementById: () => new Element("div"),
    getElementsByTagName: (/** @type {string} */ tagName) => [new Element(tagName)],
  },
  /** @type {(callback: () => void, delay?: number) => unknown} */
  setTimeout: (callback, delay = 0) => realSetTimeout(callback, delay * settings.timeScale),
  XMLHttpRequest,
  WebGLRenderingContext: class {},
});
process.on("uncaughtException", reportUncaught);

// Comments are matched too, so that a script inside one is passed over.
const scripts = /<!--[^]*?-->|<script(?:[^>]*\ssrc="([^"]*)")?[^>]*>([^]*?)<\/script>/g;
for (const [, src, inline] of read(location.pathname).matchAll(scripts)) {
  if (inline === undefined) continue;
  try {
    runInThisContext(src === undefined ? inline : read(src), src ?? settings.page);
  } catch (error) {
    reportUncaught(error);
  }
}
