import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { GPU, TranslationError } from "webcl";
import { device, plain } from "./support.mjs";

const automatic = new GPU();
after(() => automatic.destroy());

// The body of a kernel of `a`, which is [1, 2, 3]; the text that the error must mark; its words; the result.
const REFUSED = [
  ['return "abc".length;', '"abc"', /only numbers and booleans/, 3],
  ["const p = { v: 4 }; return p.v;", "{ v: 4 }", /object expression is not supported/, 4],
  ["function f(n) { return n < 2 ? 1 : n * f(n - 1); } return f(4);", "f(n - 1)", /recursion/, 24],
  ["try { return 1; } catch { return 2; }", "try { return 1; } catch { return 2; }", /try statement/, 1],
  ["return a.reduce((x, y) => x + y);", "a.reduce", /`.reduce` is not supported/, 6],
  ["const t = []; t[2] = 5; return t.length + (t[0] === undefined);", "[]", /cannot grow/, 4],
  ["return new Array(this.thread.x + a[1]).length;", "this.thread.x + a[1]", /the same for every thread/, 2],
  ["return new Array(20000).length;", "new Array(20000)", /from 1 to 16384 elements/, 20000],
  ["a[0] = 8; return a[0] + a[9];", "a", /read-only/, 8],
  ["return a[0][1];", "a[0]", /not an array/, 0],
  ["const v = a[0] > 0 ? 1 : a; return v + 1;", "v", /array on some paths/, 2],
  ["const v = a[0] > 0 ? true : 1; return v === 1;", "v === 1", /cannot tell the types/, 0],
  ["return parseInt(2.5);", "parseInt", /`parseInt` is not visible on a device/, 2],
  ["return arguments.length;", "arguments", /name the parameters/, 1],
  ["return typeof a === 1;", "typeof a", /`typeof`/, 0],
  ["return Math.max(...a);", "...a", /spread element/, 3],
  ["return this.constants.missing;", "this.constants.missing", /no constant `missing`/, NaN],
  [
    "class P { constructor() { this.v = 6; } } return new P().v;",
    "class P { constructor() { this.v = 6; } }",
    /class/,
    6,
  ],
];

for (const [body, marked, words, result] of REFUSED) {
  test(`refused, and run in JavaScript: ${body}`, () => {
    const source = `function (a) {\n  ${body}\n}`;
    let message;
    assert.throws(
      () => device.createKernel(source, { output: [1] })([1, 2, 3]),
      (error) => {
        assert.ok(error instanceof TranslationError, error);
        assert.match((message = error.message), words);
        const [quoted, carets] = message.split("\n").slice(-2);
        assert.equal(quoted.slice(carets.indexOf("^"), carets.length), marked);
        assert.equal(error.line, 2);
        assert.ok(`  ${body}`.startsWith(marked, error.column - 1));
        return true;
      },
    );
    for (const mode of [null, "auto", "gpu"]) {
      const kernel = automatic.createKernel(source, { output: [1], mode });
      assert.deepEqual([kernel([1, 2, 3])[0], kernel.mode, kernel.fallbackReason], [result, "cpu", message]);
    }
  });
}

test("an error in an added function names it", () => {
  const kernel = device.createKernel("function () { return label(); }", {
    functions: ['function label() { return "x"; }'],
  });
  assert.throws(kernel, { functionName: "label", line: 1, column: 27 });
});

test("a function that uses its closure keeps it, and stray reads are still zero", () => {
  let scale = 10;
  const kernel = automatic.createKernel(function (plane) {
    return scale * plane[this.thread.y][this.thread.x];
  });
  assert.equal(kernel.mode, "cpu");
  assert.match(kernel.fallbackReason, /`scale` is not visible/);
  assert.deepEqual(plain(kernel.setOutput([2, 2])([Float32Array.of(1)])), [
    [10, 0],
    [0, 0],
  ]);
  scale = 20;
  assert.equal(kernel([[1]])[0][0], 20);
});

test("a function without source runs in JavaScript", () => {
  const kernel = automatic.createKernel(Math.sqrt, { output: [1] });
  assert.equal(kernel(16)[0], 4);
  assert.match(kernel.fallbackReason, /no source/);
});

test("a fallback caused by one call's arguments ends with that call", () => {
  const kernel = automatic.createKernel((list) => list.length + list[0], { output: [1] });
  assert.equal(kernel([true])[0], 2);
  assert.match(kernel.fallbackReason, /the argument `list` holds true/);
  assert.deepEqual([kernel([5, 6])[0], kernel.mode, kernel.fallbackReason], [7, "gpu", null]);
});

test("results that no mode can hold are errors", () => {
  const run = (source) => () => automatic.createKernel(source, { output: [2] })();
  assert.throws(run("() => [1, 2, 3, 4, 5]"), /arrays of 2 to 4 numbers, not of 5/);
  assert.throws(run("() => 'one'"), /not "one"/);
  assert.throws(run("() => (this.thread.x ? [1, 2] : 3)"), /both numbers and arrays/);
  assert.throws(run("() => (this.thread.x ? [1, 2] : [1, 2, 3])"), /arrays of 3 numbers, not of 2/);
});

test("kernels that would take too long to translate are refused", () => {
  const doubling = Array.from({ length: 40 }, (_, n) => `function f${n + 1}(x) { return f${n}(x) + f${n}(x); }`);
  const calls = `function () { function f0(x) { return x; } ${doubling.join(" ")} return f40(1); }`;
  assert.throws(device.createKernel(calls), /too large once calls are inlined/);
  const loops = `function () { let n = 0; ${"for (let i = 0; i < 2; i++) ".repeat(40)} n++; return n; }`;
  assert.throws(device.createKernel(loops), /loops nest too deeply/);
  assert.throws(device.createKernel(`() => ${"- ".repeat(500)}this.thread.x`), /nested too deeply/);
});

test("with no OpenCL, every mode runs in JavaScript", (t) => {
  const empty = mkdtempSync(join(tmpdir(), "no-drivers-"));
  t.after(() => rmSync(empty, { recursive: true }));
  const script = `
    const { GPU } = require("webcl");
    const kernel = new GPU({ mode: "gpu" }).createKernel(function (a) { return a[this.thread.x] + 1; }, { output: [2], pipeline: true });
    console.log(JSON.stringify([GPU.supportWebCL(), kernel.mode, [...kernel(kernel([1])).toArray()], kernel.fallbackReason]));`;
  const env = { ...process.env, OCL_ICD_VENDORS: empty, OCL_ICD_FILENAMES: "" };
  const output = execFileSync(process.execPath, ["-e", script], {
    env,
    cwd: new URL(".", import.meta.url),
    encoding: "utf8",
  });
  assert.deepEqual(JSON.parse(output), [false, "cpu", [3, 2], "there is no OpenCL device"]);
});
