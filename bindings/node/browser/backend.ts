/** The back end for pages and workers: an instance in one of the server's confined processes. */

import { WebCLException } from "../src/webcl";
import type { Backend, Connect } from "../src/webcl/host";
import type { Failure } from "../src/webcl/messages";
import { byRelay } from "./relay";
import { httpUrl, IN_WORKER, post, socketUrl, textOf } from "./server";
import { exchange, type Reader, type Transport } from "./wire";

/** The status of an answer that has a ticket in place of the reply. */
const STILL_RUNNING = 202;

/** Whether a call is waiting. Firefox runs some events meanwhile. */
let isCalling = false;
/** A page that has gone has no relay and can make no request, but its finalizers may still run. */
let isLeaving = false;

function loss(why: string): Failure {
  return { name: "WEBCL_IMPLEMENTATION_FAILURE", message: `this WebCL instance is lost: ${why}`, lost: true };
}

function fromBase64(text: string): Uint8Array {
  const { fromBase64: native } = Uint8Array as { fromBase64?: (text: string) => Uint8Array };
  if (native) return native(text);
  const binary = atob(text);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

/** The transport that needs nothing, and so works from a page's first line. */
function byRequest(instance: string, call: Uint8Array<ArrayBuffer>): Reader {
  let answer = post(httpUrl("call", `instance=${instance}&text=${IN_WORKER ? 0 : 1}`), call, IN_WORKER);
  while (answer.status === STILL_RUNNING) answer = post(httpUrl("reply", `instance=${instance}&ticket=${textOf(answer)}`), null, IN_WORKER);
  let rest = IN_WORKER ? new Uint8Array(answer.response) : fromBase64(answer.response);
  return (target) => {
    target.set(rest.subarray(0, target.length));
    rest = rest.subarray(target.length);
  };
}

function betweenCalls(action: () => void): void {
  if (isCalling) setTimeout(betweenCalls, 0, action);
  else action();
}

function report(level: "error" | "warn", text: string): void {
  if (!isLeaving) console[level](text);
}

function open(hear: (notice: string) => void, lose: (why: Failure) => void): Backend {
  const instance = textOf(post(httpUrl("open")));
  // The server ends the instance when this closes, as it does when the page goes.
  const news = new WebSocket(socketUrl("news", `instance=${instance}`));
  news.onmessage = ({ data }) => betweenCalls(() => hear(data));
  news.onclose = () => betweenCalls(() => lose(loss("its connection to webcl-serve has closed")));

  const plain: Transport = (call) => byRequest(instance, call);
  const fastest: Transport = (call, bulk) => byRelay(instance, call, bulk) ?? plain(call, bulk);
  const call = (request: string, array?: ArrayBufferView): string => {
    if (isLeaving) return JSON.stringify({ Err: loss("its page is closing") });
    const wasCalling = isCalling;
    isCalling = true;
    try {
      return exchange(wasCalling ? plain : fastest, instance, request, array);
    } catch (error) {
      return JSON.stringify({ Err: loss((error as Error).message) });
    } finally {
      isCalling = wasCalling;
    }
  };
  addEventListener("pagehide", ({ persisted }) => {
    isLeaving = true;
    if (!persisted) return;
    // The browser keeps the page for its history. It will need a new process if it comes back.
    news.close();
    addEventListener("pageshow", () => location.reload());
  });
  return { call, close: () => news.close(), report };
}

/** The options are the server's. If it starts no instance, the call that needed one throws, and a later one asks again. */
export const connect: Connect = (_options, hear, lose) => {
  try {
    return open(hear, lose);
  } catch (error) {
    const refusal = new WebCLException((error as Error).message, "OUT_OF_RESOURCES");
    report("error", String(refusal));
    throw refusal;
  }
};
