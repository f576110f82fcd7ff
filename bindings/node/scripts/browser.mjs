// Starts webcl-serve and a headless browser, for the tests, the conformance runner and the benchmark.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";

const repository = fileURLToPath(new URL("../../..", import.meta.url));

/** The names that each browser's program may have. */
const PROGRAMS = { chromium: ["chromium", "chromium-browser", "google-chrome"], firefox: ["firefox-esr", "firefox"] };

/** Chromium asks nothing of the network with these. As root, it starts only without its sandbox. */
export const CHROMIUM_FLAGS = [
  "--headless",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  "--disable-sync",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/** The path of the `webcl-serve` that Cargo has built with this profile's folder. */
function serverProgram(profile = "debug") {
  const program = resolve(repository, process.env.CARGO_TARGET_DIR ?? "target", profile, "webcl-serve");
  if (existsSync(program)) return program;
  throw new Error(`there is no ${program}: run cargo build -p webcl-serve${profile === "release" ? " --release" : ""}`);
}

/**
 * Starts a server on a free port.
 * @param {string[]} args
 * @param {string} [profile]
 */
export async function serve(args, profile) {
  const child = spawn(serverProgram(profile), ["--port", "0", ...args], { stdio: ["ignore", "pipe", "pipe"] });
  const stop = () => void child.kill();
  process.once("exit", stop);
  let complaint = "";
  child.stderr.on("data", (text) => (complaint += text));
  const ended = once(child, "close").then(() => {
    process.off("exit", stop);
    return [];
  });
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  if (url === undefined) throw new Error(complaint);
  return { url: String(url), pid: child.pid, stop };
}

/** @param {string} name */
export function findBrowser(name) {
  if (name !== "chromium" && name !== "firefox") throw new Error(`the browser must be chromium or firefox, and is ${name}`);
  const folders = (process.env.PATH ?? "").split(delimiter);
  const program = PROGRAMS[name].flatMap((file) => folders.map((folder) => join(folder, file))).find(existsSync);
  if (program === undefined) throw new Error(`none of ${PROGRAMS[name].join(", ")} is on the PATH: apt install ${PROGRAMS[name][0]}`);
  return program;
}

/** @param {string} name */
export function launch(name) {
  return puppeteer.launch({
    browser: name === "firefox" ? "firefox" : "chrome",
    executablePath: findBrowser(name),
    args: name === "firefox" ? [] : CHROMIUM_FLAGS,
    // Watching requests would slow every call.
    networkEnabled: false,
    timeout: 120_000,
  });
}
