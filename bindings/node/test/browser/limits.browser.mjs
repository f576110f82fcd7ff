// The server's limits. Each test has a server of its own, so those that wait for a deadline do so together.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { childrenOf, until } from "../system.mjs";
import { ask, client, frame, message } from "./requests.mjs";
import { inTime } from "./support.mjs";

const request = { ended_reads: [] };
const ANSWERED = /{"Ok":\[\]}/;

/** Returns once the server has taken in all that was sent. */
async function ping(socket) {
  socket.write(message("ping", "a"));
  assert.deepEqual(await once(socket, "data"), [Buffer.from([0x8a, 1, 0x61])]);
}

describe("the server", { ...inTime, concurrency: true }, () => {
  test("opens only so many pages, each with one listener", async (t) => {
    const { pid, post, upgrade, call, open } = await client(t, "--max-pages", "1");
    const { instance, news } = await open();
    assert.equal((await upgrade("news", `instance=${instance}`)).status, 404);
    news.write(message("text", "chatter"));
    await ping(news);
    assert.equal((await post("open")).status, 503);
    assert.match(await call(instance, frame({ instance, request })), ANSWERED);
    news.write(message("close"));
    await until(() => childrenOf(pid).length === 0);
  });

  test("gives the place of an instance that nobody claims to another, and ends it in any case", async (t) => {
    const { pid, post } = await client(t, "--max-pages", "1");
    const [first, second] = [await post("open"), await post("open")];
    assert.deepEqual([second.status, (await post("wait", `instance=${first.text}`)).status], [200, 404]);
    await until(() => childrenOf(pid).length === 0);
  });

  test("refuses calls that are malformed or too long", async (t) => {
    const { token, post, upgrade, call, open } = await client(t);
    const { instance } = await open();
    for (const [body, reply] of [
      ["ab", /malformed/],
      [frame("[".repeat(1000)), /malformed/],
      [frame({ instance, request: { set_options: [] } }), /malformed/],
      [Buffer.from(Uint32Array.of((64 << 20) + 1).buffer), /over the limit/],
      [frame({ instance: token, request }), /"lost":true/],
      [frame({ instance: (await open()).instance, request }), /"lost":true/],
      [frame({ instance, request, element: "U8", room: (256 << 20) + 1 }), /at most 256 MiB/],
      [frame({ instance, request }), ANSWERED],
    ]) assert.match(await call(instance, body), reply);

    const tooLong = (257 << 20) + 1;
    for (const headers of [{ "content-length": tooLong }, { "transfer-encoding": "chunked" }]) {
      assert.equal((await post("call", `instance=${instance}`, "", headers)).status, 413);
    }
    // The second is the start of a binary message of 1 MiB and a byte.
    for (const bytes of [message("text", String(tooLong)), Buffer.from("82ff000000000010000100000000", "hex")]) {
      const { socket } = await upgrade("calls");
      socket.write(bytes);
      await once(socket, "close");
    }
  });

  test("holds only so much of long calls, and answers short ones meanwhile", async (t) => {
    const { upgrade, call, open } = await client(t);
    const { instance } = await open();
    const sockets = await Promise.all(Array.from({ length: 4 }, async () => {
      const { socket } = await upgrade("calls");
      socket.write(message("text", String(256 << 20)));
      await ping(socket);
      return socket;
    }));
    const long = [frame({ instance, request, element: "U8", room: 2 << 20 }), Buffer.concat([frame({ instance, request }), Buffer.alloc(2 << 20)])];
    for (const body of long) assert.match(await call(instance, body), /at most 1024 MiB at once.*"lost":false/);
    assert.match(await call(instance, frame({ instance, request, element: "U8", room: 1 << 20 })), ANSWERED);
    sockets[0].destroy();
    for (const body of long) while (!ANSWERED.test(await call(instance, body))) await setTimeout(10);
  });

  test("counts the text of calls and of replies", async (t) => {
    const { upgrade, call, open } = await client(t);
    const { instance } = await open();
    const send = (request) => call(instance, frame({ instance, request }));
    const make = async (request) => Number(/"Ok":(\d+)/.exec(await send(request))[1]);
    const create = { create_program: [await make({ create_context_of_type: [0, 1] }), " ".repeat(2 << 20)] };
    const source = { info: [await make(create), 0x1164] };
    const hold = async (mebibytes) => {
      const { socket } = await upgrade("calls");
      socket.write(message("text", String(mebibytes << 20)));
      await ping(socket);
    };
    for (const mebibytes of [256, 256, 256, 246]) await hold(mebibytes);
    assert.match(await send(create), /at most 1024 MiB at once/);
    assert.ok((await send(source)).length > 2 << 20);
    await hold(9);
    assert.match(await send(source), /at most 1024 MiB at once/);
  });

  test("keeps no connection for a call that is slow", async (t) => {
    const { pid, post, settle, open } = await client(t, "--time-limit", "600000");
    const { instance } = await open();
    const [worker] = childrenOf(childrenOf(pid)[0]);
    process.kill(worker, "SIGSTOP");
    const answers = await Promise.all(Array.from({ length: 7 }, () => post("call", `instance=${instance}`, frame({ instance, request }))));
    process.kill(worker, "SIGCONT");
    answers.sort((a, b) => a.status - b.status);
    assert.deepEqual(answers.map(({ status }) => status), [...Array(6).fill(202), 429]);
    for (const answer of answers.slice(0, 6)) assert.match(await settle(instance, answer), ANSWERED);
    assert.equal(await settle(instance, answers[0]), "there is no such call");
  });

  test("has only so many sockets and connections, and ends those that stay silent", async (t) => {
    const { url, port, upgrade } = await client(t);
    for (let count = 0; count < 128; count++) assert.equal((await upgrade("calls")).status, 101);
    assert.equal((await upgrade("calls")).status, 503);

    const [start, ends] = [performance.now(), []];
    const texts = ["", "GET / HT", `HEAD / HTTP/1.1\r\nHost: localhost:${port}\r\n\r\n`];
    for (let count = 0; count < 256; count++) {
      const socket = connect(port, "127.0.0.1").resume();
      ends.push(once(socket, "close"));
      await new Promise((resolve) => socket.write(texts[count % texts.length], resolve));
    }
    assert.equal((await ask(url, "/")).status, 200);
    assert.ok(performance.now() - start > 9000);
    await Promise.all(ends);
  });
});
