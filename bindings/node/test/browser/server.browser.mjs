// What the server serves, and to whom.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { test } from "node:test";
import { temporaryFolder } from "../system.mjs";
import { ask, client, UPGRADE } from "./requests.mjs";
import { inTime, server } from "./support.mjs";

test("a folder", inTime, async (t) => {
  const outside = temporaryFolder(t);
  const root = join(outside, "site");
  for (const folder of ["", "demo", "list", "leak", ".git"]) mkdirSync(join(root, folder));
  const files = { "../secret": "no", "../site-2": "no", ".git/config": "no", "demo/index.html": "<p>", "Käse 1.cl": "0123456789", "list/<b>&.txt": "" };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
  const links = { out: "../secret", up: "..", beside: "../site-2", git: ".git", "leak/index.html": "../../secret", in: "Käse 1.cl" };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name));
  execFileSync("mkfifo", [join(root, "pipe")]);
  const { url } = await server(t, root);
  const text = async (...args) => (await ask(url, ...args)).text;

  await t.test("is served, with the API in its pages", async () => {
    assert.match(await text("/demo/?x"), /^<script src="\/.webcl\/webcl.js"[^>]*><\/script><p>$/);
    assert.equal(await text("/demo/index.html", { headers: { "sec-fetch-dest": "empty" } }), "<p>");
    assert.equal((await ask(url, "//demo?x=1")).headers.location, "./demo/?x=1");
    for (const path of ["/K%C3%A4se%201.cl", "/k%C3%A4SE%201.CL", "/in"]) assert.equal(await text(path), "0123456789");
    assert.equal(await text("/in", { headers: { range: "bytes=2-4" } }), "234");
    assert.match(await text("/list/"), /<li><a href="%3Cb%3E%26%2Etxt">&lt;b>&amp;.txt<\/a>/);
    assert.deepEqual((await text("/")).match(/(?<=">)[^<]+/g), ["Käse 1.cl", "demo", "in", "leak", "list", "pipe"]);
  });

  await t.test("may have old dates, links to pages, and a folder named as an index", async () => {
    writeFileSync(join(root, "demo/old.css"), "p {}");
    utimesSync(join(root, "demo/old.css"), new Date(-1e6), new Date(-1e6));
    const { headers, text: old } = await ask(url, "/demo/old.css");
    assert.deepEqual([headers["content-type"], old], ["text/css", "p {}"]);
    symlinkSync("old.css", join(root, "demo/link.html"));
    assert.match(await text("/demo/link.html"), /^<script/);
    mkdirSync(join(root, "list/index.html"));
    assert.match(await text("/list/"), /<li>/);
  });

  await t.test("has nothing outside it, hidden, or not a file", async () => {
    const climbs = ["/../secret", "/demo/../../secret", "/%2e%2e/secret", "/..%2fsecret", `/${outside}/secret`, "/.webcl/../../secret"];
    const others = ["/out", "/OUT", "/up/secret", "/up/site/in", "/beside", "/leak/index.html", "/.git/config", "/git/config", "/pipe", "/in%00"];
    for (const path of [...climbs, ...others]) assert.equal((await ask(url, path)).status, 404, path);
    assert.doesNotMatch(await text("/leak/"), /<li>|no$/);
    assert.equal((await ask(url, "/in", { method: "PUT", body: "x" })).status, 405);
  });
});

test("requests", inTime, async (t) => {
  const { url, origin, port, token, api } = await client(t);
  const status = async (path, headers, method) => (await ask(url, path, { headers, method })).status;

  await t.test("reach only loopback", () => {
    const listening = new RegExp(`(\\w+):${Number(port).toString(16).toUpperCase().padStart(4, "0")} 0+:0000 0A`, "g");
    assert.deepEqual([...readFileSync("/proc/net/tcp", "utf8").matchAll(listening)].map((match) => match[1]), ["0100007F"]);
  });

  await t.test("need our Host, and no other Origin or site", async () => {
    assert.equal(await status("/", { host: `localhost:${port}` }), 200);
    assert.equal(await status("/", { "sec-fetch-site": "cross-site", "sec-fetch-dest": "document" }), 200);
    for (const headers of [
      ...[`example.test:${port}`, `localhost.example.test:${port}`, "127.0.0.1:1"].map((host) => ({ host })),
      ...["http://example.test", "http://127.0.0.1:1", "null"].map((origin) => ({ origin })),
      ...["cross-site", "same-site"].map((site) => ({ "sec-fetch-site": site, "sec-fetch-dest": "script" })),
    ]) {
      for (const path of ["/", "/.webcl/webcl.js"]) assert.equal(await status(path, headers), 403, JSON.stringify(headers));
      assert.equal(await status(api("calls"), { origin, ...UPGRADE, ...headers }), 403, JSON.stringify(headers));
    }
    assert.equal(await status(api("open"), {}, "POST"), 403);
  });

  await t.test("need this run's token to use WebCL", async (t) => {
    for (const wrong of ["", token.slice(1), `${token}0`, (await client(t)).token]) {
      assert.equal(await status(`/.webcl/api/open?token=${wrong}`, { origin }, "POST"), 403);
      assert.equal(await status(`/.webcl/api/calls?token=${wrong}`, { origin, ...UPGRADE }), 403);
    }
  });

  await t.test("that are refused end their connection", async () => {
    const socket = connect(port, "127.0.0.1");
    socket.write("GET / HTTP/1.1\r\nHost: example.test\r\n\r\n".repeat(2));
    assert.deepEqual((await readAll(socket)).match(/HTTP\/1.1 \d+/g), ["HTTP/1.1 403"]);
  });
});
