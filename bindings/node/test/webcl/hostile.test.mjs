import assert from "node:assert/strict";
import { test } from "node:test";
import { node } from "./helpers.mjs";

test("random calls with hostile values end in results or WebCLExceptions", () => {
  const { succeeded, threw } = JSON.parse(node(["test/webcl/programs/hostile.mjs", "1", "2", "5000"]));
  assert.deepEqual(Object.keys(succeeded).filter((method) => succeeded[method] === 0), [], "methods that never succeeded");
  assert.ok(Object.keys(threw).length >= 25, `only ${Object.keys(threw)} were thrown`);
});
