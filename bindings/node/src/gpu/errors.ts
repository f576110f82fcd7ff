/** @internal A stretch of one function's text. */
export interface Excerpt {
  readonly name: string;
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

/** Characters shown on each side of the fault, since a minified function is one long line. */
const CONTEXT = 60;

/** JavaScript that cannot run on a device. The message quotes the line and marks the place. */
export class TranslationError extends Error {
  override readonly name = "TranslationError";
  /** The function at fault: an added function's name, or "kernel". */
  readonly functionName: string;
  /** From 1, within the function's own text. */
  readonly line: number;
  /** From 1. */
  readonly column: number;

  /** @internal */
  constructor(reason: string, { name, text, start, end }: Excerpt) {
    const lines = text.slice(0, start).split("\n");
    const lead = lines[lines.length - 1];
    const before = lead.slice(-CONTEXT).trimStart();
    const after = text.slice(start, start + CONTEXT).split(/\r?\n/)[0];
    const carets = "^".repeat(Math.max(1, Math.min(end - start, after.length)));
    super(
      `${reason}\n  at ${name}:${lines.length}:${lead.length + 1}\n` +
        `    ${before}${after}\n    ${before.replace(/[^\t]/g, " ")}${carets}`,
    );
    this.functionName = name;
    this.line = lines.length;
    this.column = lead.length + 1;
  }
}

/** @internal There is no device that suits the call. Every mode falls back on this. */
export class DeviceUnavailable extends Error {}

/** @internal There may well be a device, but this package cannot reach it. That is never passed over in silence. */
export class BrokenInstallation extends DeviceUnavailable {}

/** @internal A value as an error message shows it. */
export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return "a bigint";
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) || ArrayBuffer.isView(value) ? "an array" : "an object";
}

/** @internal A fault of the translator's own. JavaScript can still run the kernel. */
export class InternalError extends Error {}

/** @internal For what an earlier pass has established. */
export function known<T>(value: T | undefined): T {
  if (value === undefined) throw new InternalError("internal error: the translator lost track of a value");
  return value;
}
