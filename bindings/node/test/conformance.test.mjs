// The runner of the conformance suite, tried on pages of our own.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { deviations } from "../conformance/deviations.mjs";
import { node, packageRoot, temporaryFolder } from "./webcl/helpers.mjs";

function suiteOf(t, pages) {
  const root = temporaryFolder(t);
  const files = {
    "resources/report.js": `
      var harness = window.parent.webclTestHarness;
      function check(passed, message) { harness.reportResults(location.pathname, passed, message); }`,
    "resources/end.js": "harness.notifyFinished(location.pathname);",
    "resources/text.cl": "text",
  };
  for (const [page, script] of Object.entries(pages)) {
    files[`conformance/${page}`] = `<!-- <script>check(false, "a comment ran")</script> -->
      <script src="/resources/report.js"></script><script>${script}</script>`;
  }
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

const END = `document.body.appendChild(Object.assign(document.createElement("script"), { src: "/resources/end.js" }));`;

test("a page gets WebCL, files, timers and the mode", (t) => {
  const suite = suiteOf(t, {
    "bindingTesting/good.html": `
      check(webcl.getPlatforms() instanceof Array, "realm");
      check(top.CLGlobalVariables.getInstance().isStrict(), "mode");
      var request = new XMLHttpRequest();
      request.open("GET", "../../../../resources/text.cl", false);
      request.send();
      setTimeout(function () { check(request.responseText === "text", "file"); ${END} }, 1);`,
  });
  assert.match(node(["conformance/run.mjs", "--strict", suite]), /pages: 1 passed.*\nassertions: 3 passed, 0 listed deviations, 0 failed/);
  assert.match(node(["conformance/run.mjs", suite], { status: 1 }), /failed: mode/);
});

test("a page that throws, dies or never finishes has failed", (t) => {
  const suite = suiteOf(t, {
    "bindingTesting/throws.html": `${END} throw new Error("thrown");`,
    "bindingTesting/dies.html": `check(true, "first"); process.exit(3);`,
    "functionalityTesting/stalls.html": `check(true, "first");`,
  });
  const report = node(["conformance/run.mjs", suite], { status: 1 });
  for (const line of [/uncaught Error: thrown/, /ended with status 3/, /never finished/, /pages: 0 passed.* 3 failed/]) {
    assert.match(report, line);
  }
  assert.match(node(["conformance/run.mjs", suite, "no such page"], { status: 2 }), /no page to run/);
});

test("a deviation excuses one assertion of one page", (t) => {
  const { page, assertion } = deviations.find((deviation) => !deviation.strictOnly);
  const script = `check(false, ${JSON.stringify(assertion)});`;
  const suite = suiteOf(t, { [page]: script + script + END, "bindingTesting/other.html": script + END });
  assert.match(node(["conformance/run.mjs", suite], { status: 1 }), /assertions: 0 passed, 1 listed deviations, 2 failed/);
});

test("the manual explains each deviation", () => {
  const manual = readFileSync(join(packageRoot, "../../docs/conformance.md"), "utf8");
  for (const { page } of deviations) assert.ok(manual.includes(page), page);
});
