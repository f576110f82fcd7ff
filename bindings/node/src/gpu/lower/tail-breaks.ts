/**
 * Turns early `return`s and `continue`s into plain `if`/`else` where that needs no copying.
 * WebCL has no `goto`, so a block that remains costs a `do {} while (0)` and perhaps a flag.
 */

import type { Label, Statement } from "../ir";

/** Each early exit that is removed nests the rest one level deeper. */
const MAX_NESTING = 16;

/** Statements that mean the same as a block `label` around `body`. */
export function removeTailBreaks(label: Label, body: readonly Statement[]): readonly Statement[] {
  const simplified = simplify(body, label, 0);
  return breaksTo(simplified, label) ? [{ kind: "block", label, body: simplified }] : simplified;
}

function simplify(body: readonly Statement[], label: Label, depth: number): readonly Statement[] {
  const position = body.findIndex((statement) => breaksTo([statement], label));
  if (position < 0 || depth > MAX_NESTING) return body;
  const before = body.slice(0, position);
  const rest = body.slice(position + 1);
  const statement = body[position];
  if (statement.kind === "break") return before;
  if (statement.kind !== "if") return body;

  const [thenGoesOn, otherwiseGoesOn] = [statement.then, statement.otherwise].map(fallsThrough);
  if (thenGoesOn && otherwiseGoesOn && rest.length > 0) return body;
  const arm = (statements: readonly Statement[], goesOn: boolean): readonly Statement[] =>
    simplify(goesOn ? [...statements, ...rest] : statements, label, depth + 1);
  const then = arm(statement.then, thenGoesOn);
  return [...before, { ...statement, then, otherwise: arm(statement.otherwise, otherwiseGoesOn) }];
}

function fallsThrough(body: readonly Statement[]): boolean {
  return body.every((statement) =>
    statement.kind === "if"
      ? fallsThrough(statement.then) || fallsThrough(statement.otherwise)
      : statement.kind !== "break" && statement.kind !== "return",
  );
}

function breaksTo(body: readonly Statement[], label: Label): boolean {
  return body.some((statement) => {
    switch (statement.kind) {
      case "break":
        return statement.label === label;
      case "if":
        return breaksTo(statement.then, label) || breaksTo(statement.otherwise, label);
      case "loop":
        return breaksTo(statement.body, label) || breaksTo(statement.update, label);
      case "block":
        return breaksTo(statement.body, label);
      default:
        return false;
    }
  });
}
