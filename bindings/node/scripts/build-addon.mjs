// Builds the Rust half of the package and copies it here: the addon, and the program that `isolate` starts.
// The build is optimised unless WEBCL_PROFILE names another Cargo profile, such as "dev".

import { spawnSync } from "node:child_process";
import { copyFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const profile = process.env.WEBCL_PROFILE || "release";

const cargo = spawnSync(
  process.env.CARGO || "cargo",
  ["build", "--package", "webcl-node", "--package", "webcl-host", "--profile", profile, "--message-format", "json-render-diagnostics"],
  { cwd: root, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: Infinity },
);
if (cargo.error) {
  console.error(`cannot run cargo (${cargo.error.message}); building this package needs a Rust toolchain`);
  process.exit(1);
}
if (cargo.status !== 0) process.exit(cargo.status ?? 1);

// Cargo says where the files are, so any target directory and any platform's naming will do.
/** @type {{ target?: { name: string }, filenames?: string[], executable?: string | null }[]} */
const messages = cargo.stdout.trim().split("\n").map((line) => JSON.parse(line));
const built = {
  "webcl.node": messages
    .filter((message) => message.target?.name === "webcl_node")
    .flatMap((message) => message.filenames ?? [])
    .find((file) => /\.(so|dylib|dll)$/.test(file)),
  "webcl-host": messages.find((message) => message.target?.name === "webcl-host")?.executable,
};

for (const [name, file] of Object.entries(built)) {
  if (file == null) {
    console.error(`cargo succeeded but reported no file for ${name}`);
    process.exit(1);
  }
  // Writing over one in place would crash any process that has it loaded.
  const staged = join(root, `staged-${process.pid}.node`);
  copyFileSync(file, staged);
  renameSync(staged, join(root, name));
}
