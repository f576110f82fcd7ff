import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import * as imported from "webcl";

test("require and import load the same objects", () => {
  const required = createRequire(import.meta.url)("webcl");
  assert.ok(Object.keys(required).includes("WebCL"));
  for (const name of Object.keys(required)) assert.equal(imported[name], required[name], name);
});
