/** The playground's page. */

import { EditorView } from "@codemirror/view";
import type { WebCLFault } from "../src/webcl";
import { editable, offsetOf, type Placed, readOnly, showRemarks } from "./editor";
import { EXAMPLES } from "./examples";
import { Helper } from "./helper";
import { paintPicture, readPicture } from "./picture";
import { listItems, summarise } from "./remarks";

/** How long after a key the source is checked. */
const PAUSE_MS = 120;
/** The remarks that are shown. All are counted. */
const MOST_SHOWN = 200;

function byId<Type extends HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

const choice = byId<HTMLSelectElement>("example");
const stopButton = byId<HTMLButtonElement>("stop");
const pictureInput = byId<HTMLInputElement>("picture");
const canvas = byId<HTMLCanvasElement>("result");

const [checker, runner] = [new Helper(), new Helper()];
/** Each example keeps its edits. */
const states = Object.values(EXAMPLES).map((source) => editable(source, checkSoon));
const editor = new EditorView({ state: states[0], parent: byId("editor") });
const safeView = new EditorView({ parent: byId("safe") });

let chosen = 0;
let picture = paintPicture();
let pause: number | undefined;
/** What the checker and the latest run have said of the text as it is. */
let remarks: Placed[] = [];
let faults: Placed[] = [];

function say(text: string, tone: "" | "warning" | "error" = ""): void {
  Object.assign(byId("status"), { textContent: text, className: tone });
}

function draw(pixels: ImageData): void {
  Object.assign(canvas, { width: pixels.width, height: pixels.height });
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
}

function showSafe(isShown: boolean): void {
  byId("show-safe").ariaPressed = String(isShown);
  byId("safe").hidden = !isShown;
  byId("editor").hidden = isShown;
}

function reveal({ from, to }: Placed): void {
  showSafe(false);
  // The text may have been cut since it was checked.
  const [anchor, head] = [from, to].map((offset) => Math.min(offset, editor.state.doc.length));
  editor.dispatch({ selection: { anchor, head }, scrollIntoView: true });
  editor.focus();
}

function annotate(): void {
  const shown = [...faults, ...remarks.slice(0, MOST_SHOWN)];
  editor.dispatch({ effects: showRemarks.of(shown) });
  byId("remarks").replaceChildren(...listItems(editor, shown, reveal));
}

function checkSoon(): void {
  [remarks, faults] = [[], []];
  clearTimeout(pause);
  pause = setTimeout(check, PAUSE_MS);
}

async function check(): Promise<void> {
  if (checker.isBusy) return;
  const { doc } = editor.state;
  const found = await checker.do("explain", doc.toString()).catch((error: Error) => error);
  if (editor.state.doc !== doc) return check();

  const explanation = found instanceof Error ? { remarks: [] } : found;
  remarks = explanation.remarks.map(({ start, end, ...rest }) => ({ ...rest, from: offsetOf(doc, start), to: offsetOf(doc, end) }));
  byId("summary").textContent = found instanceof Error ? `Not checked: ${found.message}` : summarise(remarks);
  safeView.setState(readOnly(explanation.source ?? "// Only a program that is accepted has a safe source."));
  annotate();
}

/** A fault's report without its excerpt, since the source is at hand. */
function gist({ message }: WebCLFault): string {
  const [headline, ...rest] = message.split("\n");
  const notes = rest.filter((line) => /^ *= note: /.test(line));
  return [headline, ...notes].map((line) => line.slice(line.indexOf(": ") + 2)).join("\n");
}

async function run(): Promise<void> {
  if (runner.isBusy) return;
  const { doc } = editor.state;
  say("Running…");
  stopButton.disabled = false;
  try {
    const { pixels, kernelMs, buildMs, faults: found } = await runner.do("run", doc.toString(), picture);
    draw(pixels);
    const time = `Ran ${pixels.width} × ${pixels.height} work-items in ${kernelMs.toFixed(1)} ms; building took ${buildMs.toFixed(0)} ms.`;
    say([...found.map((fault) => `Line ${fault.line}: ${gist(fault)}`), time].join("\n"), found.length > 0 ? "warning" : "");
    if (editor.state.doc !== doc) return;
    faults = found.map((fault) => {
      const from = offsetOf(doc, [fault.line, fault.column]);
      const access = remarks.findLast((remark) => remark.from === from);
      return { kind: "warning", from, to: access?.to ?? from, message: gist(fault) };
    });
    annotate();
  } catch (error) {
    say((error as Error).message, "error");
  } finally {
    if (document.activeElement === stopButton) byId("run").focus();
    stopButton.disabled = true;
  }
}

/** Resolves once a run that was under way has said that it is stopped. */
function stop(): Promise<void> {
  if (runner.isBusy) runner.stop("Stopped.");
  return new Promise((resolve) => setTimeout(resolve));
}

choice.append(...Object.keys(EXAMPLES).map((name) => new Option(name)));
choice.onchange = async () => {
  states[chosen] = editor.state;
  chosen = choice.selectedIndex;
  editor.setState(states[chosen]);
  checkSoon();
  await stop();
  if (runner.isBusy) return;
  draw(picture);
  say("This is the picture as it is. Press Run.");
};

pictureInput.onchange = async () => {
  const [file] = pictureInput.files ?? [];
  if (file === undefined) return;
  try {
    picture = await readPicture(file);
  } catch {
    return say(`${file.name} is not a picture that this browser can read.`, "error");
  }
  await stop();
  draw(picture);
  await run();
};

byId("run").onclick = run;
stopButton.onclick = stop;
byId("show-safe").onclick = () => showSafe(byId("safe").hidden === true);
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  void run();
}, { capture: true });

draw(picture);
void check();
void run();
