// Runs every *.test.mjs and *.test.js under test/ whose path contains one of the arguments, or all
// of them if there are none. Options go to Node's test runner.

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const args = process.argv.slice(2);
const flags = args.filter((arg) => arg.startsWith("--"));
const filters = args.filter((arg) => !arg.startsWith("--"));

const files = readdirSync(join(root, "test"), { recursive: true, encoding: "utf8" })
  .map((file) => join("test", file))
  .filter((file) => /\.test\.m?js$/.test(file))
  .filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)))
  // Those choose for themselves, so a second run would show nothing new.
  .filter((file) => process.env.WEBCL_ISOLATE !== "1" || !/isolation|tarball/.test(file) || filters.length > 0)
  .sort();
if (files.length === 0) {
  console.error(`no test file matches: ${filters.join(" ")}`);
  process.exit(2);
}

const run = spawnSync(process.execPath, ["--test", "--test-reporter=spec", ...flags, ...files], {
  cwd: root,
  stdio: "inherit",
});
process.exit(run.status ?? 1);
