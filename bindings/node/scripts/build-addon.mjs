// Builds the Rust half of the package and copies it to webcl.node.
// The build is optimised unless WEBCL_PROFILE names another Cargo profile, such as "dev".

import { spawnSync } from "node:child_process";
import { copyFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const profile = process.env.WEBCL_PROFILE || "release";

const cargo = spawnSync(
  process.env.CARGO || "cargo",
  ["build", "--package", "webcl-node", "--profile", profile, "--message-format", "json-render-diagnostics"],
  { cwd: root, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: Infinity },
);
if (cargo.error) {
  console.error(`cannot run cargo (${cargo.error.message}); building this package needs a Rust toolchain`);
  process.exit(1);
}
if (cargo.status !== 0) process.exit(cargo.status ?? 1);

// Cargo says where the library is, so any target directory and any platform's naming will do.
/** @type {{ target?: { name: string }, filenames?: string[] }[]} */
const messages = cargo.stdout.trim().split("\n").map((line) => JSON.parse(line));
const library = messages
  .filter((message) => message.target?.name === "webcl_node")
  .flatMap((message) => message.filenames ?? [])
  .find((file) => /\.(so|dylib|dll)$/.test(file));
if (library === undefined) {
  console.error("cargo succeeded but reported no shared library for webcl-node");
  process.exit(1);
}

// Writing over a library in place would crash any process that has it loaded.
const staged = join(root, `staged-${process.pid}.node`);
copyFileSync(library, staged);
renameSync(staged, join(root, "webcl.node"));
