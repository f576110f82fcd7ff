/** Reaches the server. `serve/src/server/api.rs` lists what it answers. */

/** The server puts its own in place of this. */
const TOKEN = "__WEBCL_TOKEN__";

// Taken now, since an old page may have a variable of this name.
const { origin } = globalThis;

export const IN_WORKER = typeof document === "undefined";

export function httpUrl(name: string, query = ""): string {
  return `${origin}/.webcl/api/${name}?token=${TOKEN}&${query}`;
}

export function socketUrl(name: string, query = ""): string {
  return httpUrl(name, query).replace("http", "ws");
}

function unreachable(cause: unknown): Error {
  const hasPolicy = !IN_WORKER && document.querySelector('meta[http-equiv="content-security-policy" i]') !== null;
  const advice = hasPolicy ? "; the page's Content-Security-Policy must allow connect-src 'self'" : "";
  return new Error(`webcl-serve cannot be reached${advice}`, { cause });
}

/** Blocks until the server has answered, and throws unless it has agreed. Only a worker may ask for bytes. */
export function post(url: string, body: Uint8Array<ArrayBuffer> | null = null, asBytes = false): XMLHttpRequest {
  const request = new XMLHttpRequest();
  request.open("POST", url, false);
  if (asBytes) request.responseType = "arraybuffer";
  try {
    request.send(body);
  } catch (cause) {
    throw unreachable(cause);
  }
  if (request.status >= 300) throw new Error(textOf(request));
  return request;
}

export function textOf({ response }: XMLHttpRequest): string {
  return typeof response === "string" ? response : new TextDecoder().decode(response);
}
