import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { node, packageRoot, temporaryFolder } from "../webcl/helpers.mjs";

const require = createRequire(import.meta.url);

test("the tarball", async (t) => {
  const store = temporaryFolder(t);
  const env = { ...process.env, npm_config_offline: "true", npm_config_cache: join(store, "cache"), npm_config_audit: "false" };
  const shell = (cwd, command) => execFileSync("sh", ["-c", command], { cwd, env, encoding: "utf8" });
  const pack = (folder, flags = "") => join(store, shell(folder, `npm pack --silent ${flags} --pack-destination "${store}"`).trim());
  const project = (dependencies) => {
    const folder = temporaryFolder(t);
    cpSync(new URL("programs", import.meta.url), folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), JSON.stringify({ dependencies }));
    return folder;
  };
  const manifest = readFileSync(join(packageRoot, "package.json"), "utf8");
  const tarball = pack(packageRoot);
  const cwd = project();
  shell(cwd, `npm install "${tarball}"`);

  await t.test("has its licences, names its machine, and cannot be published", () => {
    const { os, cpu, private: isPrivate } = require(join(cwd, "node_modules/webcl/package.json"));
    assert.deepEqual([os, cpu, isPrivate], [[process.platform], [process.arch], true]);
    for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) assert.ok(existsSync(join(cwd, "node_modules/webcl", licence)), licence);
    assert.equal(readFileSync(join(packageRoot, "package.json"), "utf8"), manifest);
  });

  await t.test("runs the vector add, in process and isolated", () => {
    copyFileSync(join(packageRoot, "examples/vector-add.mjs"), join(cwd, "add.mjs"));
    for (const WEBCL_ISOLATE of ["0", "1"]) assert.match(node(["add.mjs"], { cwd, env: { WEBCL_ISOLATE } }), /1024 of 1024 sums are right/);
  });

  await t.test("has declarations that type a program", () => {
    const options = ["--noEmit", "--strict", "--module", "node16", "--lib", "es2023", "--skipDefaultLibCheck"];
    const types = ["--types", "node", "--typeRoots", join(packageRoot, "node_modules/@types")];
    assert.equal(node([require.resolve("typescript/bin/tsc"), ...options, ...types, "typed.mts"], { cwd }), "");
  });

  await t.test("keeps its device in a bundle, or says what to do", () => {
    const outfile = join(cwd, "out/bundle.cjs");
    buildSync({ entryPoints: [join(cwd, "kernel.cjs")], outfile, bundle: true, minify: true, platform: "node" });
    for (const WEBCL_ISOLATE of ["0", "1"]) assert.equal(node([outfile, "gpu"], { env: { WEBCL_ISOLATE } }), "2,4 gpu");
    const moved = join(temporaryFolder(t), "bundle.cjs");
    copyFileSync(outfile, moved);
    assert.match(node([moved, "gpu"], { status: 1 }), /keep the package in a node_modules beside or above the bundle/);
    assert.match(shell(store, `"${process.execPath}" "${moved}" auto 2>&1`), /^falling back to JavaScript: .*node_modules.*\n2,4 cpu\n$/);
  });

  await t.test("takes the place of gpu.js, by the manual's line, and brain.js learns on the device", () => {
    const others = ["brain.js", "thaw.js"].map((name) => [name, `file:${pack(join(packageRoot, "node_modules", name), "--ignore-scripts")}`]);
    const folder = project(Object.fromEntries(others));
    const [line] = /^npm pkg set .*/m.exec(readFileSync(join(packageRoot, "../../docs/gpu.md"), "utf8"));
    shell(folder, line.replace("/path/to/webcl-0.1.0.tgz", tarball));
    assert.equal(node(["xor.cjs"], { cwd: folder }), "0,1,1,0\n0,1,1,0\ngpu");
  });

  await t.test("says so if the program for isolation is missing", () => {
    rmSync(join(cwd, "node_modules/webcl/webcl-host"));
    assert.match(node(["add.mjs"], { cwd, env: { WEBCL_ISOLATE: "1" }, status: 1 }), /cannot start its process: .*webcl-host: No such file/);
  });

  await t.test("loads even where its addon does not", () => {
    rmSync(join(cwd, "node_modules/webcl/webcl.node"));
    assert.equal(node(["probe.cjs"], { cwd }), "WEBCL_IMPLEMENTATION_FAILURE\nWEBCL_IMPLEMENTATION_FAILURE");
  });
});
