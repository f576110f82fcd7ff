// Runs every *.test.mjs and *.test.js under test/ whose path contains one of the arguments, or all
// of them if there are none.
//
// --fp16=PREFIX runs the *.fp16.mjs files instead, on the Intel CPU runtime that conda-forge's
// intel-opencl-rt has installed at PREFIX. Other options go to Node's test runner.

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const FP16 = "--fp16=";

const root = fileURLToPath(new URL("..", import.meta.url));
const args = process.argv.slice(2);
const prefix = args.find((arg) => arg.startsWith(FP16))?.slice(FP16.length);
const flags = args.filter((arg) => arg.startsWith("--") && !arg.startsWith(FP16));
const filters = args.filter((arg) => !arg.startsWith("--"));

const env = { ...process.env };
if (prefix !== undefined) {
  const runtime = resolve(process.env.INIT_CWD ?? ".", prefix);
  env.OCL_ICD_VENDORS = join(runtime, "etc/OpenCL/vendors");
  env.LD_PRELOAD = join(runtime, "lib/libstdc++.so.6");
  if (!existsSync(env.OCL_ICD_VENDORS)) {
    console.error(`no OpenCL runtime is installed at ${runtime}: it lacks etc/OpenCL/vendors`);
    process.exit(2);
  }
}

const files = readdirSync(join(root, "test"), { recursive: true, encoding: "utf8" })
  .map((file) => join("test", file))
  .filter((file) => (prefix === undefined ? /\.test\.m?js$/ : /\.fp16\.mjs$/).test(file))
  .filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)))
  // Those choose for themselves, so a second run would show nothing new.
  .filter((file) => env.WEBCL_ISOLATE !== "1" || !file.includes("isolation") || filters.length > 0)
  .sort();
if (files.length === 0) {
  console.error(`no test file matches: ${filters.join(" ")}`);
  process.exit(2);
}

const run = spawnSync(process.execPath, ["--test", "--test-reporter=spec", ...flags, ...files], {
  cwd: root,
  env,
  stdio: "inherit",
});
process.exit(run.status ?? 1);
