// What releases have exported is still there. CONTRIBUTING.md says how to renew the record.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import ts from "typescript";

const RECORD = join(import.meta.dirname, "../../../tests/release/record/javascript.txt");
const folder = join(import.meta.dirname, "..");

/** Each entry point, each export, and the public members of those. */
function surface() {
  const index = join(folder, "src/index.ts");
  const program = ts.createProgram([index], { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.Node16 });
  const checker = program.getTypeChecker();
  const isPublic = ({ name, declarations = [] }) =>
    /^[A-Za-z]/.test(name) &&
    declarations.every((it) => !(ts.getCombinedModifierFlags(it) & ts.ModifierFlags.NonPublicAccessibilityModifier)) &&
    declarations.every((it) => !it.getSourceFile().fileName.includes("node_modules")) &&
    declarations.every((it) => !ts.getJSDocTags(it).some((tag) => tag.tagName.text === "internal"));
  const members = (prefix, type) => checker.getPropertiesOfType(type).filter(isPublic).map(({ name }) => prefix + name);

  const { exports } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const lines = Object.keys(exports).map((path) => `entry ${path}`);
  for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(index)))) {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    const { name } = exported;
    if (symbol.flags & ts.SymbolFlags.Value) lines.push(`value ${name}`, ...members(`${name}.`, checker.getTypeOfSymbol(symbol)));
    if (symbol.flags & ts.SymbolFlags.Type) lines.push(`type ${name}`, ...members(`${name}#`, checker.getDeclaredTypeOfSymbol(symbol)));
  }
  return new Set(lines.sort());
}

test("every released export and member is still there", () => {
  const now = surface();
  const record = readFileSync(RECORD, "utf8").trimEnd().split("\n");
  assert.deepEqual(record.filter((line) => !now.has(line)), []);
  if (process.env.RECORD_RELEASE) writeFileSync(RECORD, [...now, ""].join("\n"));

  const values = record.filter((line) => line.startsWith("value ")).map((line) => line.slice("value ".length));
  const built = createRequire(import.meta.url)("webcl");
  assert.ok(values.includes("webcl"));
  assert.deepEqual(values.filter((name) => built[name] === undefined), []);
});
