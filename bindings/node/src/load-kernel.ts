/** Finds the text of a kernel: in a script element, at a URL or in a file. */

export interface LoadKernelOptions {
  /** Stops the download or the reading of the file. */
  signal?: AbortSignal;
}

/** What we use of a DOM, which may be a library's. */
interface Document {
  baseURI?: string;
  getElementById(id: string): { tagName?: string; src?: string; textContent?: string | null; text?: string } | null;
}

const URL_SCHEME = /^(https?|file|data|blob):/i;

/** Reads a path, or a `file` URL. */
export type ReadFile = (place: string | URL, options: LoadKernelOptions) => Promise<Uint8Array>;

/** `loadKernel`, for a system that has this way to read files. */
export async function findKernel(readFile: ReadFile, location: string | URL, options: LoadKernelOptions): Promise<string> {
  const load = (place: string | URL): Promise<string> => loadText(readFile, place, options);
  if (location instanceof URL) return load(location);
  if (typeof location !== "string" || location === "") {
    throw new TypeError("loadKernel needs a file path, a URL or the id of a script element");
  }

  const { document } = globalThis as { document?: Document };
  const element = document?.getElementById(location);
  if (!document || !element) return load(location);

  if (element.tagName !== undefined && element.tagName.toLowerCase() !== "script") {
    throw new Error(`cannot load the kernel "${location}": that is the id of a ${element.tagName} element, not a script`);
  }
  if (!element.src) return element.textContent ?? element.text ?? "";
  return load(resolveSrc(element.src, document.baseURI));
}

/** Resolves a script's `src`. As in a browser, a page from the web cannot name a local file. */
function resolveSrc(src: string, base: string | undefined): string | URL {
  if (base === undefined || !URL_SCHEME.test(base) || !URL.canParse(src, base)) return src;
  const url = new URL(src, base);
  if (url.protocol === "file:" && /^https?:/i.test(base)) {
    throw new Error(`cannot load the kernel "${src}": the document at ${base} may not read local files`);
  }
  return url;
}

export async function download(url: string | URL, { signal }: LoadKernelOptions): Promise<Uint8Array> {
  const response = await fetch(url, { signal });
  if (response.ok) return new Uint8Array(await response.arrayBuffer());
  await response.body?.cancel();
  throw new Error(`the server answered ${response.status} ${response.statusText}`);
}

async function loadText(readFile: ReadFile, location: string | URL, { signal }: LoadKernelOptions): Promise<string> {
  try {
    const place = typeof location === "string" && URL_SCHEME.test(location) ? new URL(location) : location;
    const read = typeof place === "string" || place.protocol === "file:" ? readFile : download;
    return decode(await read(place, { signal }));
  } catch (cause) {
    signal?.throwIfAborted();
    throw new Error(`cannot load the kernel "${String(location)}": ${rootMessage(cause)}`, { cause });
  }
}

/** `fetch` says only that it failed, and keeps the reason in `cause`. */
function rootMessage(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return (error.cause !== undefined && rootMessage(error.cause)) || error.message;
}

/** Decodes UTF-8, or UTF-16 that starts with a byte order mark. The mark is dropped. */
function decode(bytes: Uint8Array): string {
  const mark = (bytes[0] << 8) | bytes[1];
  const encoding = mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}
