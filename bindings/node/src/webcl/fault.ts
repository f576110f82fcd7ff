import type { Fault } from "./messages";

interface Located {
  /** The report as text, with the source line, like a compiler's error. */
  message: string;
  line: number;
  column: number;
}

/** A launch's first access outside its object. The read gave zero, or the write was dropped. */
interface StrayAccess extends Located {
  kind: "stray-access";
  /** The argument or variable that the pointer came from, if any. */
  object?: string;
  /** Where the access began, in bytes from the object's start. */
  offset: number;
  /** The bytes that it spanned. */
  width: number;
  /** The bytes that the object has. */
  size: number;
  /** The global id of the work-item. */
  workItem: number[];
}

/** A loop that was running when a work-item's budget ran out. */
interface SpentBudget extends Located {
  kind: "loop-budget";
}

/** Something that went wrong in a kernel, and was contained. */
export type WebCLFault = StrayAccess | SpentBudget;

/** @internal */
export function toFault({ access, ...place }: Fault): WebCLFault {
  return access ? { kind: "stray-access", ...place, ...access } : { kind: "loop-budget", ...place };
}
