/** CodeMirror, set up for OpenCL C and for remarks. What a visitor types only ever becomes text. */

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { EditorState, type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers, WidgetType } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Remark, RemarkKind } from "../src/webcl/messages";

export const LABELS: Record<RemarkKind, string> = {
  error: "error",
  warning: "warning",
  proven: "proven",
  provenAtLaunch: "proven at launch",
  checked: "checked",
};

/** A remark, at offsets in the text. */
export interface Placed extends Pick<Remark, "kind" | "message"> {
  from: number;
  to: number;
}

function words(list: string[]): Record<string, boolean> {
  return Object.fromEntries(list.map((word) => [word, true]));
}

const QUALIFIERS = ["kernel", "global", "local", "constant", "private", "read_only", "write_only"];
const KEYWORDS = "if else for while do switch case default break continue return goto const volatile restrict struct union enum typedef sizeof inline";
const NUMBERS = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"];

const openCL = StreamLanguage.define(clike({
  name: "opencl",
  keywords: words([...KEYWORDS.split(" "), ...QUALIFIERS.flatMap((word) => [word, `__${word}`])]),
  types: words([
    ...NUMBERS.flatMap((type) => ["", 2, 3, 4, 8, 16].map((lanes) => type + lanes)),
    ...["void", "bool", "unsigned", "size_t", "image2d_t", "sampler_t"],
  ]),
}));

/** A diagnostic's text, under its line. */
class Message extends WidgetType {
  constructor(readonly remark: Placed) {
    super();
  }

  override toDOM(): HTMLElement {
    const { kind, message } = this.remark;
    return Object.assign(document.createElement("div"), { className: `inline ${kind}`, textContent: message });
  }
}

export function isDiagnostic({ kind }: Placed): boolean {
  return kind === "error" || kind === "warning";
}

export function describe({ kind, message }: Placed): string {
  if (kind === "proven") return "it can never stray, so it has no check";
  return kind === "provenAtLaunch" ? `no check if ${message}` : message;
}

function decorate(text: Text, remarks: Placed[]): DecorationSet {
  return Decoration.set(remarks.flatMap((remark) => {
    const { kind, from, to } = remark;
    const attributes = { class: `${isDiagnostic(remark) ? "flaw" : "access"} ${kind}`, title: `${LABELS[kind]}: ${describe(remark)}` };
    const marks = from < to ? [Decoration.mark({ attributes }).range(from, to)] : [];
    const message = Decoration.widget({ widget: new Message(remark), block: true, side: 1 });
    return isDiagnostic(remark) ? [...marks, message.range(text.lineAt(from).to)] : marks;
  }), true);
}

export const showRemarks = StateEffect.define<Placed[]>();

const decorations = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, { effects, changes, newDoc }) {
    const shown = effects.find((effect) => effect.is(showRemarks));
    return shown ? decorate(newDoc, shown.value) : old.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** The validator counts characters, and JavaScript their UTF-16 units. */
export function offsetOf(text: Text, [line, column]: [number, number]): number {
  const { from, text: characters } = text.line(Math.max(1, Math.min(line, text.lines)));
  return from + [...characters].slice(0, column - 1).join("").length;
}

function common(label: string): Extension {
  return [lineNumbers(), openCL, syntaxHighlighting(classHighlighter), EditorView.contentAttributes.of({ "aria-label": label })];
}

/** Tab is left to move the focus, and Ctrl+Enter to the page. */
export function editable(doc: string, onChange: () => void): EditorState {
  const keys = [...defaultKeymap, ...historyKeymap].filter(({ key }) => key !== "Mod-Enter");
  const listener = EditorView.updateListener.of(({ docChanged }) => docChanged && onChange());
  const editing = [history(), bracketMatching(), indentUnit.of("    "), keymap.of(keys), EditorView.lineWrapping];
  return EditorState.create({ doc, extensions: [common("OpenCL C source"), editing, decorations, listener] });
}

export function readOnly(doc: string): EditorState {
  return EditorState.create({ doc, extensions: [common("The safe source"), EditorState.readOnly.of(true)] });
}
