import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import * as imported from "webcl";
import { node, temporaryFolder } from "../webcl/helpers.mjs";

const require = createRequire(import.meta.url);

test("require and import load the same objects", () => {
  const required = require("webcl");
  for (const name of ["webcl", "WebCL", "WebCLContext", "WebCLException", "loadKernel"]) assert.ok(required[name], name);
  for (const name of Object.keys(required)) assert.equal(imported[name], required[name], name);
});

test("installGlobals defines the API on an object, and only when asked", () => {
  assert.equal(globalThis.webcl, undefined);
  const [window, instance] = [{}, imported.createWebCL()];
  imported.installGlobals(window, instance);
  assert.equal(window.webcl, instance);
  assert.equal(window.WebCLEvent, imported.WebCLEvent);
  assert.equal(window.createWebCL, undefined);
});

test("webcl/global runs a program written for a browser", () => {
  const script = "console.log(window.webcl.createContext(WebCL.DEVICE_TYPE_DEFAULT) instanceof WebCLContext, webcl === window.webcl)";
  assert.equal(node(["--require", "webcl/global", "-e", script]), "true true");
});

test("with no OpenCL driver there are no platforms", (t) => {
  const env = { OCL_ICD_VENDORS: temporaryFolder(t), OCL_ICD_FILENAMES: "" };
  assert.equal(node(["test/package/programs/probe.cjs"], { env }), "0\nDEVICE_NOT_FOUND");
});
