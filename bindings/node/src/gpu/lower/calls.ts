/**
 * Lowers calls. Each call of a user's function is inlined, as drivers would do anyway: it then has
 * its own types and ranges, and closures and array arguments need no pointers.
 */

import type * as ES from "estree";
import { type Expression, type Operator, type Rounding, TRANSCENDENTALS } from "../ir";
import { keyName } from "../parse";
import { BLACK, NOT_GRAPHICAL } from "../pictures";
import { allocate, lowerFill, lowerNewArray } from "./arrays";
import { bindPattern, keepOperand } from "./assignment";
import { type Builder, type Closure, type Frame, newFrame } from "./builder";
import { lowerOperand, lowerValues } from "./expressions";
import { globalName, lookUpQualified, type Operand, variableFor } from "./names";
import { lowerReturn, lowerStatements } from "./statements";

const UNARY: readonly Operator[] = [...TRANSCENDENTALS, "abs", "sign", "round", "fround", "clz32"];

type NumberTest = (b: Builder, value: () => Expression) => Expression;

const finite: NumberTest = (b, value) => b.operation("<", b.operation("abs", value()), b.constant(Infinity));

/** Strict equality with the number made from it rules out booleans too. */
const finiteAndUnchangedBy =
  (operator: Operator): NumberTest =>
  (b, value) =>
    b.operation("and", finite(b, value), b.operation("===", b.operation(operator, value()), value()));

const NUMBER_TESTS = new Map<string, NumberTest>([
  ["isNaN", (b, value) => b.operation("not", b.operation("<=", value(), value()))],
  ["isFinite", finite],
  ["Number.isNaN", (b, value) => b.operation("not", b.operation("===", value(), value()))],
  ["Number.isFinite", finiteAndUnchangedBy("number")],
  ["Number.isInteger", finiteAndUnchangedBy("trunc")],
]);

/** A callee such as `isNaN` or `Number.isNaN`. */
function globalPath(b: Builder, callee: ES.Node): string | undefined {
  if (callee.type !== "MemberExpression") return globalName(b, callee);
  return `${globalName(b, callee.object)}.${keyName(callee.property, callee.computed)}`;
}

export function lowerCall(b: Builder, node: ES.CallExpression): Expression {
  const { callee } = node;
  if (globalName(b, callee) === "Array") return lowerNewArray(b, node);
  if (callee.type === "MemberExpression" && keyName(callee.property, callee.computed) === "fill") {
    if (!lookUpQualified(b, callee)) return lowerFill(b, callee.object, node);
  }
  const test = NUMBER_TESTS.get(globalPath(b, callee) ?? "");
  if (test) return test(b, b.keep(lowerValues(b, node.arguments)[0] ?? b.constant(undefined)));

  const target = lowerOperand(b, callee);
  if (target.kind === "math") return mathCall(b, target.name, lowerValues(b, node.arguments));
  if (target.kind === "color") return lowerColor(b, node);
  if (target.kind !== "function") b.refuse(callee, "this is not a function that a device can call");

  for (let frame: Frame | undefined = b.frame; frame; frame = frame.caller) {
    if (frame.closure.node === target.node) b.refuse(node, "recursion is not possible on a device");
  }
  const args = node.arguments.map((arg) => keepOperand(b, lowerOperand(b, arg))());
  return inline(b, target, args);
}

function inline(b: Builder, closure: Closure, args: readonly Operand[]): Expression {
  const caller = b.frame;
  const exit = { result: b.variable("result"), label: b.label() };
  b.frame = newFrame(closure, caller, exit);
  b.block(exit.label, () => lowerFunctionBody(b, args));
  b.frame = caller;
  if (closure.output) b.emit({ kind: "output", output: closure.output, value: b.read(exit.result) });
  return b.read(exit.result);
}

function lowerColor(b: Builder, node: ES.CallExpression): Expression {
  if (!b.source.graphical) b.refuse(node, NOT_GRAPHICAL);
  const given = lowerValues(b, node.arguments);
  const channels = BLACK.map((missing, position) => b.operation("number", given[position] ?? b.constant(missing)));
  b.emit({ kind: "output", output: 0, value: allocate(b, "Array", [b.constant(channels.length)], channels) });
  return b.constant(undefined);
}

/** Lowers the function of the current frame. */
export function lowerFunctionBody(b: Builder, args: readonly Operand[]): void {
  const { node } = b.frame.closure;
  if (node.async || node.generator) b.refuse(node, "a device cannot run async functions or generators");
  for (const declared of b.parsed.hoisted(node)) b.assign(variableFor(b, declared), b.constant(undefined));
  node.params.forEach((param, position) => bindPattern(b, param, args[position] ?? b.constant(undefined)));
  if (node.body.type !== "BlockStatement") return lowerReturn(b, node.body);
  lowerStatements(b, node.body.body);
  lowerReturn(b, undefined);
}

export function rounded(b: Builder, rounding: Rounding, value: Expression): Expression {
  return value.kind === "operation" && value.operator === "/"
    ? b.operation(`${rounding}/`, ...value.args)
    : b.operation(rounding, value);
}

function mathCall(b: Builder, name: string, args: Expression[]): Expression {
  const [first = b.constant(NaN), second = b.constant(NaN)] = args;
  const fold = (operator: Operator, empty: number, single: Operator): Expression => {
    if (args.length < 2) return args.length === 0 ? b.constant(empty) : b.operation(single, first);
    return args.reduce((left, right) => b.operation(operator, left, right));
  };
  switch (name) {
    case "floor":
    case "ceil":
    case "trunc":
      return rounded(b, name, first);
    case "min":
      return fold(name, Infinity, "number");
    case "max":
      return fold(name, -Infinity, "number");
    case "hypot":
      return fold(name, 0, "abs");
    case "atan2":
    case "imul":
      return b.operation(name, first, second);
    case "pow":
      return b.operation("**", first, second);
    case "random":
      return b.keep(b.expression({ kind: "random" }))();
    default: {
      const operator = UNARY.find((each) => each === name);
      if (!operator) b.refuse(b.at.node, `\`Math.${name}\` is not a function that a device has`);
      return b.operation(operator, first);
    }
  }
}
