import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import * as imported from "webcl";
import { node, packageRoot, temporaryFolder } from "./webcl/helpers.mjs";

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

const PROBE = `
  const { webcl } = require("webcl");
  for (const call of [() => webcl.getPlatforms().length, () => webcl.createContext()]) {
    try { console.log(call()); } catch (error) { console.log(error.name); }
  }`;

test("with no OpenCL driver there are no platforms", (t) => {
  const env = { OCL_ICD_VENDORS: temporaryFolder(t), OCL_ICD_FILENAMES: "" };
  assert.equal(node(["-e", PROBE], { env }), "0\nDEVICE_NOT_FOUND");
});

test("the tarball, installed in an empty folder", async (t) => {
  const cwd = temporaryFolder(t);
  const npm = (folder, ...args) => execFileSync("npm", [...args, "--offline", "--cache", join(cwd, "cache")], { cwd: folder, encoding: "utf8" });
  const [{ filename }] = JSON.parse(npm(packageRoot, "pack", "--json", "--pack-destination", cwd));
  writeFileSync(join(cwd, "package.json"), "{}");
  npm(cwd, "install", "--no-audit", "--no-fund", `./${filename}`);

  await t.test("runs the vector add", () => {
    copyFileSync(join(packageRoot, "examples/vector-add.mjs"), join(cwd, "add.mjs"));
    assert.match(node(["add.mjs"], { cwd }), /1024 of 1024 sums are right/);
  });

  await t.test("runs it isolated", () => {
    assert.match(node(["add.mjs"], { cwd, env: { WEBCL_ISOLATE: "1" } }), /1024 of 1024 sums are right/);
  });

  await t.test("says so if the program for isolation is missing", () => {
    rmSync(join(cwd, "node_modules/webcl/webcl-host"));
    assert.match(node(["add.mjs"], { cwd, env: { WEBCL_ISOLATE: "1" }, status: 1 }), /cannot start its process: .*webcl-host: No such file/);
  });

  await t.test("has declarations that type a program", () => {
    writeFileSync(join(cwd, "typed.mts"), `
      import { webcl, WebCL, WebCLEvent, type WebCLContext } from "webcl";
      const queue = webcl.createContext(webcl.DEVICE_TYPE_CPU).createCommandQueue();
      export const context: WebCLContext = queue.getInfo(WebCL.QUEUE_CONTEXT);
      export const name: string = queue.getInfo(WebCL.QUEUE_DEVICE).getInfo(WebCL.DEVICE_NAME);
      queue.enqueueMarker(new WebCLEvent());
      // @ts-expect-error a context is no event
      queue.enqueueMarker(context);
      // @ts-expect-error a number is no argument
      context.createProgram("").createKernel("k").setArg(0, 1);`);
    const options = ["--noEmit", "--strict", "--module", "node16", "--lib", "es2023", "--skipDefaultLibCheck"];
    const types = ["--types", "node", "--typeRoots", join(packageRoot, "node_modules/@types")];
    assert.equal(node([require.resolve("typescript/bin/tsc"), ...options, ...types, "typed.mts"], { cwd }), "");
  });

  await t.test("loads even where its addon does not", () => {
    rmSync(join(cwd, "node_modules/webcl/webcl.node"));
    assert.equal(node(["-e", PROBE], { cwd }), "WEBCL_IMPLEMENTATION_FAILURE\nWEBCL_IMPLEMENTATION_FAILURE");
  });
});
