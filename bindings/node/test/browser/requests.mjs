// Talks to the server without a browser, which cannot make most of the requests that are refused.

import { request } from "node:http";
import { buffer } from "node:stream/consumers";
import { PAGES, server } from "./support.mjs";

export const UPGRADE = { connection: "upgrade", upgrade: "websocket", "sec-websocket-version": "13", "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==" };

/** Sends `path` as it is, where `fetch` would tidy it. */
export function ask(url, path, { body, ...options } = {}) {
  return new Promise((resolve, reject) => {
    request(url, { path, agent: false, ...options })
      .on("upgrade", (response, socket) => resolve({ status: response.statusCode, socket }))
      .on("response", async (response) => resolve({ status: response.statusCode, headers: response.headers, text: String(await buffer(response)) }))
      .on("error", reject)
      .end(body);
  });
}

export function frame(value) {
  const text = Buffer.from(typeof value === "string" ? value : JSON.stringify(value));
  return Buffer.concat([Buffer.from(Uint32Array.of(text.length).buffer), text]);
}

/** A short message for a WebSocket, with a mask of zeros. */
export function message(kind, text = "") {
  return Buffer.from([{ text: 0x81, close: 0x88, ping: 0x89 }[kind], 0x80 + text.length, 0, 0, 0, 0, ...Buffer.from(text)]);
}

/** Starts a server, and gives ways to ask it as its script would. */
export async function client(t, ...args) {
  const { url, pid } = await server(t, ...args, PAGES);
  const { origin, port } = new URL(url);
  const [, token] = /"([0-9a-f]{32})"/.exec((await ask(url, "/.webcl/webcl.js")).text);
  const api = (name, query = "") => `/.webcl/api/${name}?token=${token}&${query}`;
  const post = (name, query, body, headers) => ask(url, api(name, query), { method: "POST", body, headers: { origin, ...headers } });
  const upgrade = async (name, query) => {
    const answer = await ask(url, api(name, query), { headers: { origin, ...UPGRADE } });
    answer.socket?.on("error", () => {}).resume();
    t.after(() => answer.socket?.destroy());
    return answer;
  };
  /** The reply that `answer` is, or has a ticket for. */
  const settle = async (instance, answer) => answer.status === 202
    ? settle(instance, await post("reply", `instance=${instance}&ticket=${answer.text}`))
    : answer.text;
  const call = async (instance, body) => settle(instance, await post("call", `instance=${instance}`, body));
  const open = async () => {
    const { text: instance } = await post("open");
    return { instance, news: (await upgrade("news", `instance=${instance}`)).socket };
  };
  return { url, pid, origin, port, token, api, post, upgrade, settle, call, open };
}
