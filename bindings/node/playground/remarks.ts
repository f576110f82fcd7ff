/** The list of diagnostics and accesses under the editor. */

import type { EditorView } from "@codemirror/view";
import { describe, isDiagnostic, LABELS, type Placed } from "./editor";

/** Characters of an access that are quoted. */
const LONGEST_QUOTE = 60;

function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export function summarise(remarks: Placed[]): string {
  const counts = Object.entries(LABELS).map(([kind, label]) => {
    const count = remarks.filter((remark) => remark.kind === kind).length;
    return count === 0 ? "" : `${count} ${label}${count > 1 && (kind === "error" || kind === "warning") ? "s" : ""}`;
  });
  const verdict = remarks.some(({ kind }) => kind === "error") ? "Rejected" : "Accepted";
  return [verdict, counts.filter(Boolean).join(", ")].filter(Boolean).join(": ");
}

/** Each item takes the reader to its place, through `reveal`. */
export function listItems({ state: { doc } }: EditorView, remarks: Placed[], reveal: (remark: Placed) => void): HTMLElement[] {
  return remarks.map((remark) => {
    const { kind, from, to } = remark;
    const quote = isDiagnostic(remark) ? "" : doc.sliceString(from, Math.min(to, from + LONGEST_QUOTE));
    const [reason] = describe(remark).split("\n");
    const button = element("button", `Line ${doc.lineAt(from).number} `, element("code", quote), " ", element("b", LABELS[kind]), `: ${reason}`);
    button.className = kind;
    button.onclick = () => reveal(remark);
    return element("li", button);
  });
}
