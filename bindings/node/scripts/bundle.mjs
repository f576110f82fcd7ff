// Makes the files that webcl-serve holds: node bundle.mjs OUT INPUT...
//
// Cargo runs this, and a build may write only to OUT. So the inputs, which are files and folders of
// this package, are copied there, and its dependencies are installed beside them.

import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** An old page may have its own `Map` or `Worker`. The script keeps those that it found when it was loaded. */
const KEPT = "Map,Set,WeakMap,Symbol,Promise,Blob,URL,Worker,WebSocket,XMLHttpRequest,TextEncoder,TextDecoder,navigator,performance,setTimeout,addEventListener";

const root = fileURLToPath(new URL("..", import.meta.url));
const [out, ...inputs] = process.argv.slice(2);
const copy = join(out, "package");

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(message);
  process.exit(1);
}

function install() {
  const [lock, installed] = [join(copy, "package-lock.json"), join(copy, "node_modules/installed-lock.json")];
  if (existsSync(installed) && readFileSync(installed).equals(readFileSync(lock))) return;
  const options = ["--include=dev", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"];
  const npm = spawnSync("npm", ["ci", ...options], { cwd: copy, encoding: "utf8" });
  if (npm.error) fail(`cannot run \`npm\` (${npm.error.message}); install it (\`apt install npm\`)`);
  if (npm.status !== 0) fail(`\`npm ci\` failed; it needs the npm registry, or a cache that holds the packages\n${npm.stderr}`);
  cpSync(lock, installed);
}

for (const input of inputs) {
  rmSync(join(copy, input), { recursive: true, force: true });
  cpSync(join(root, input), join(copy, input), { recursive: true });
}
install();

/** @type {typeof import("esbuild")} */
const { buildSync } = createRequire(join(copy, "package.json"))("esbuild");

/** @type {import("esbuild").BuildOptions} */
const common = { absWorkingDir: copy, bundle: true, minifyWhitespace: true, minifySyntax: true, minifyIdentifiers: true, target: "es2022", loader: { ".cl": "text" }, logLevel: "error" };
const relay = buildSync({ ...common, entryPoints: ["browser/relay-worker.ts"], write: false }).outputFiles[0].text;
// Names show in exceptions and their stacks.
const withApi = { ...common, minifyIdentifiers: false, keepNames: true, define: { RELAY_WORKER: JSON.stringify(relay) } };

buildSync({
  ...withApi,
  entryPoints: ["browser/index.ts"],
  outfile: join(out, "webcl.js"),
  banner: { js: `(()=>{"use strict";const{${KEPT}}=globalThis;` },
  footer: { js: "})();" },
});
buildSync({ ...withApi, entryPoints: ["playground/worker.ts"], outfile: join(out, "playground-worker.js") });
buildSync({ ...common, entryPoints: ["playground/index.ts"], outfile: join(out, "playground.js") });
cpSync(join(copy, "playground/index.html"), join(out, "playground.html"));
cpSync(join(copy, "playground/style.css"), join(out, "playground.css"));
