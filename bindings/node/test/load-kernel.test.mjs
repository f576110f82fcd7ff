import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, relative } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { loadKernel } from "webcl";
import { temporaryFolder } from "./webcl/helpers.mjs";

const SOURCE = "// größer\nkernel void k() {}\n";

function kernelFile(t, contents = SOURCE) {
  const file = join(temporaryFolder(t), "a kernel#1.cl");
  writeFileSync(file, contents);
  return file;
}

/** Starts a server on the loopback interface, and returns its address. */
async function serve(t) {
  const server = createServer((request, response) => {
    if (request.url === "/page/k.cl") response.end(SOURCE);
    else if (request.url === "/moved") response.writeHead(302, { location: "/page/k.cl" }).end();
    else if (request.url === "/broken") request.socket.destroy();
    else if (request.url !== "/silent") response.writeHead(404).end("<html>");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

function useDocument(t, baseURI, elements) {
  globalThis.document = { baseURI, getElementById: (id) => elements[id] ?? null };
  t.after(() => delete globalThis.document);
}

test("from a file", async (t) => {
  const file = kernelFile(t);
  for (const location of [file, relative(".", file), pathToFileURL(file), pathToFileURL(file).href]) {
    assert.equal(await loadKernel(location), SOURCE);
  }
  await assert.rejects(loadKernel(`${file}x`), /cannot load the kernel ".*clx": ENOENT/);
  for (const location of [undefined, "", 3]) await assert.rejects(loadKernel(location), TypeError);
});

test("a byte order mark picks the encoding, and is dropped", async (t) => {
  const marked = `\ufeff${SOURCE}`;
  for (const bytes of [Buffer.from(marked), Buffer.from(marked, "utf16le"), Buffer.from(marked, "utf16le").swap16()]) {
    assert.equal(await loadKernel(kernelFile(t, bytes)), SOURCE);
  }
});

test("from a URL", async (t) => {
  const server = await serve(t);
  for (const url of [`${server}/page/k.cl`, new URL("/moved", server), `data:,${encodeURIComponent(SOURCE)}`]) {
    assert.equal(await loadKernel(url), SOURCE);
  }
  await assert.rejects(loadKernel(`${server}/absent.cl`), /absent\.cl": the server answered 404/);
  await assert.rejects(loadKernel(`${server}/broken`), /broken": (?!fetch failed)/);
  await assert.rejects(loadKernel(`${server}/silent`, { signal: AbortSignal.timeout(50) }), { name: "TimeoutError" });
});

test("from a script element", async (t) => {
  const [server, file] = [await serve(t), kernelFile(t)];
  useDocument(t, `${server}/page/index.html`, {
    inline: { tagName: "SCRIPT", src: "", textContent: "inline" },
    linked: { tagName: "SCRIPT", src: "k.cl", textContent: "ignored" },
    local: { tagName: "SCRIPT", src: pathToFileURL(file).href },
    division: { tagName: "DIV", textContent: "text" },
  });
  assert.equal(await loadKernel("inline"), "inline");
  assert.equal(await loadKernel("linked"), SOURCE);
  assert.equal(await loadKernel(file), SOURCE);
  await assert.rejects(loadKernel("local"), /may not read local files/);
  await assert.rejects(loadKernel("division"), /DIV element, not a script/);
});

test("a script's src is a path in a document that has no address", async (t) => {
  useDocument(t, "about:blank", { linked: { tagName: "SCRIPT", src: kernelFile(t) } });
  assert.equal(await loadKernel("linked"), SOURCE);
});
