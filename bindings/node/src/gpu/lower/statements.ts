/** Lowers statements to `if`, `loop`, `block` and `break`. */

import type * as ES from "estree";
import type { Label } from "../ir";
import { bindPattern, lowerAssignment, lowerBinding } from "./assignment";
import type { Builder, JumpTarget } from "./builder";
import { lowerCondition, lowerOperand, lowerValue, unsupported } from "./expressions";

export function lowerStatements(b: Builder, nodes: readonly ES.Node[]): void {
  for (const node of nodes) lowerStatement(b, node);
}

/** `names` are the labels written before the statement. */
function lowerStatement(b: Builder, node: ES.Node, names: readonly string[] = []): void {
  b.within(node, () => {
    switch (node.type) {
      case "EmptyStatement":
      case "DebuggerStatement":
      case "FunctionDeclaration":
        return;
      case "BlockStatement":
        return lowerStatements(b, node.body);
      case "ExpressionStatement":
        return "directive" in node ? undefined : lowerEffect(b, node.expression);
      case "VariableDeclaration":
        for (const { id, init } of node.declarations) {
          if (init) lowerBinding(b, id, init);
          else if (node.kind !== "var") bindPattern(b, id, b.constant(undefined));
        }
        return;
      case "ReturnStatement":
        return lowerReturn(b, node.argument ?? undefined);
      case "IfStatement":
        return lowerIf(b, node);
      case "SwitchStatement":
        return lowerSwitch(b, node);
      case "ForStatement":
      case "WhileStatement":
      case "DoWhileStatement":
        return lowerLoop(b, node, names);
      case "ForOfStatement":
        return lowerForOf(b, node, names);
      case "LabeledStatement": {
        const target = { names: [node.label.name], implicit: false, exit: b.label() };
        const inner = [...names, node.label.name];
        return b.block(target.exit, () => withTarget(b, target, () => lowerStatement(b, node.body, inner)));
      }
      case "BreakStatement":
      case "ContinueStatement":
        return b.emit({ kind: "break", label: jumpLabel(b, node) });
      default:
        return unsupported(b, node);
    }
  });
}

/** An expression whose value is not used. */
function lowerEffect(b: Builder, node: ES.Expression): void {
  if (node.type === "SequenceExpression") node.expressions.forEach((each) => lowerEffect(b, each));
  else if (node.type === "AssignmentExpression" && node.left.type === "ArrayPattern") {
    lowerBinding(b, node.left, node.right);
  } else if (node.type === "AssignmentExpression") b.within(node, () => lowerAssignment(b, node, false));
  else lowerOperand(b, node);
}

export function lowerReturn(b: Builder, node: ES.Expression | undefined): void {
  const { exit } = b.frame;
  const value = node && lowerValue(b, node);
  if (!exit) {
    if (!b.source.graphical) b.emit({ kind: "output", output: 0, value });
    return b.emit({ kind: "return" });
  }
  b.assign(exit.result, value ?? b.constant(undefined));
  b.emit({ kind: "break", label: exit.label });
}

function withTarget(b: Builder, target: JumpTarget, lower: () => void): void {
  b.frame.targets.push(target);
  lower();
  b.frame.targets.pop();
}

function jumpLabel(b: Builder, { type, label }: ES.BreakStatement | ES.ContinueStatement): Label {
  const isBreak = type === "BreakStatement";
  const target = b.frame.targets.findLast(
    ({ names, implicit, next }) => (isBreak || next) && (label ? names.includes(label.name) : implicit),
  );
  return (isBreak ? target?.exit : target?.next) ?? b.refuse(b.at.node, "this jump has no target");
}

function lowerIf(b: Builder, { test, consequent, alternate }: ES.IfStatement): void {
  b.branch(
    lowerCondition(b, test),
    () => lowerStatement(b, consequent),
    () => alternate && lowerStatement(b, alternate),
  );
}

/** Finds the position of the first case to run, then runs each case that is not before it. */
function lowerSwitch(b: Builder, { discriminant, cases }: ES.SwitchStatement): void {
  const subject = b.keep(lowerValue(b, discriminant));
  const entry = b.variable("case");
  const fallback = cases.findIndex(({ test }) => !test);
  const found = b.label();
  b.block(found, () => {
    cases.forEach(({ test }, position) => {
      if (!test) return;
      const matches = b.within(test, () => b.operation("===", subject(), lowerValue(b, test)));
      b.branch(matches, () => {
        b.assign(entry, b.constant(position));
        b.emit({ kind: "break", label: found });
      });
    });
    b.assign(entry, b.constant(fallback < 0 ? cases.length : fallback));
  });

  const target = { names: [], implicit: true, exit: b.label() };
  b.block(target.exit, () =>
    withTarget(b, target, () =>
      cases.forEach(({ consequent }, position) => {
        const lower = (): void => lowerStatements(b, consequent);
        if (fallback >= 0 && position === cases.length - 1) lower();
        else b.branch(b.operation("<=", b.read(entry), b.constant(position)), lower);
      }),
    ),
  );
}

function lowerLoopBody(b: Builder, body: ES.Statement, names: readonly string[], exit: Label): void {
  const next = b.label();
  b.block(next, () => withTarget(b, { names, implicit: true, exit, next }, () => lowerStatement(b, body)));
}

/** The parts of `a && b && c`. Tested one by one, each narrows ranges even if the next has effects. */
function conjuncts(node: ES.Expression): ES.Expression[] {
  return node.type === "LogicalExpression" && node.operator === "&&"
    ? [...conjuncts(node.left), ...conjuncts(node.right)]
    : [node];
}

function lowerLoop(
  b: Builder,
  node: ES.ForStatement | ES.WhileStatement | ES.DoWhileStatement,
  names: readonly string[],
): void {
  const { init, update } = node.type === "ForStatement" ? node : { init: null, update: null };
  if (init?.type === "VariableDeclaration") lowerStatement(b, init);
  else if (init) lowerEffect(b, init);

  const label = b.label();
  const tests = (node.test ? conjuncts(node.test) : []).map((each) => b.capture(() => lowerCondition(b, each)));
  const exits = (parts: typeof tests): void =>
    parts.forEach(([effects, test]) => {
      b.emitAll(effects);
      b.breakIf(b.operation("not", test), label);
    });
  // Tests before the first with effects go in the loop's header, where drivers look for them.
  const firstEffect = tests.findIndex(([effects]) => effects.length > 0);
  const testsLast = node.type === "DoWhileStatement";
  const header = tests.splice(0, testsLast ? 0 : firstEffect < 0 ? tests.length : firstEffect);

  b.emit({
    kind: "loop",
    label,
    test: header.length > 0 ? header.map(([, test]) => test).reduce((x, y) => b.operation("and", x, y)) : undefined,
    body: b.capture(() => {
      if (!testsLast) exits(tests);
      lowerLoopBody(b, node.body, names, label);
      if (testsLast) exits(tests);
    })[0],
    update: b.capture(() => update && lowerEffect(b, update))[0],
  });
}

function lowerForOf(b: Builder, { left, right, body }: ES.ForOfStatement, names: readonly string[]): void {
  const array = b.keep(lowerValue(b, right));
  const label = b.label();
  b.forEachIndex(array, label, (index) => {
    bindPattern(b, left.type === "VariableDeclaration" ? left.declarations[0].id : left, b.index(array(), index()));
    lowerLoopBody(b, body, names, label);
  });
}
