/** Lowers expressions: their effects are emitted as statements, in JavaScript's order. */

import type * as ES from "estree";
import type { Expression, Operator } from "../ir";
import { keyName } from "../parse";
import { lowerArrayLiteral, lowerNewArray } from "./arrays";
import { lowerAssignment, lowerUpdate } from "./assignment";
import type { Builder } from "./builder";
import { lowerCall, rounded } from "./calls";
import { isStatic, lookUp, lookUpQualified, type Operand, property } from "./names";

const BOOLEAN_OPERATORS = new Set<Operator>(["<", "<=", ">", ">=", "==", "===", "not", "and", "or"]);

/** An expression that must be a number, a boolean or an array. */
export function lowerValue(b: Builder, node: ES.Node): Expression {
  return asValue(b, lowerOperand(b, node), node);
}

export function asValue(b: Builder, operand: Operand, node: ES.Node): Expression {
  if (!isStatic(operand)) return operand;
  return b.refuse(node, `${operand.kind === "object" ? "an object" : "a function"} cannot be used as a value`);
}

export function lowerValues(b: Builder, nodes: readonly ES.Node[]): Expression[] {
  return b.sequence(nodes.map((node) => () => lowerValue(b, node)));
}

export function lowerOperand(b: Builder, node: ES.Node): Operand {
  return b.within(node, (): Operand => {
    switch (node.type) {
      case "Literal":
        if (typeof node.value === "number" || typeof node.value === "boolean") return b.constant(node.value);
        return b.refuse(node, "only numbers and booleans exist on a device");
      case "Identifier":
        return lookUp(b, node);
      case "ThisExpression":
        return { kind: "object", name: "this" };
      case "FunctionExpression":
      case "ArrowFunctionExpression":
        return { kind: "function", parsed: b.parsed, node, outer: b.frame };
      case "MemberExpression":
        return lowerMember(b, node);
      case "UnaryExpression":
        return lowerUnary(b, node);
      case "BinaryExpression": {
        const [left, right] = lowerValues(b, [node.left, node.right]);
        return binary(b, node.operator, left, right);
      }
      case "LogicalExpression":
        return lowerLogical(b, node.operator, lowerValue(b, node.left), () => lowerValue(b, node.right));
      case "ConditionalExpression": {
        const result = b.variable();
        b.branch(
          lowerCondition(b, node.test),
          () => b.assign(result, lowerValue(b, node.consequent)),
          () => b.assign(result, lowerValue(b, node.alternate)),
        );
        return b.read(result);
      }
      case "SequenceExpression":
        return node.expressions.map((each) => lowerOperand(b, each))[node.expressions.length - 1];
      case "AssignmentExpression":
        return lowerAssignment(b, node);
      case "UpdateExpression":
        return lowerUpdate(b, node);
      case "CallExpression":
        return lowerCall(b, node);
      case "NewExpression":
        return lowerNewArray(b, node);
      case "ArrayExpression":
        return lowerArrayLiteral(b, node, "Array");
      default:
        return unsupported(b, node);
    }
  });
}

export function unsupported(b: Builder, node: ES.Node): never {
  const words = node.type.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
  return b.refuse(node, `this ${words} is not supported on a device`);
}

function lowerMember(b: Builder, node: ES.MemberExpression): Operand {
  const name = keyName(node.property, node.computed);
  if (name !== undefined) {
    return lookUpQualified(b, node) ?? property(b, lowerOperand(b, node.object), name, node);
  }
  const [array, index] = lowerValues(b, [node.object, node.property]);
  return b.index(array, index);
}

function lowerUnary(b: Builder, { operator, argument }: ES.UnaryExpression): Expression {
  if (operator === "!") return b.operation("not", lowerCondition(b, argument));
  if (operator === "typeof" || operator === "delete") {
    return b.refuse(b.at.node, `\`${operator}\` is not supported on a device`);
  }
  const value = lowerValue(b, argument);
  switch (operator) {
    case "-":
      return value.kind === "constant" ? b.constant(-Number(value.value)) : b.operation("negate", value);
    case "+":
      return b.operation("number", value);
    case "~":
      return binary(b, "^", value, b.constant(-1));
    case "void":
      return b.constant(undefined);
  }
}

export function binary(b: Builder, operator: ES.BinaryOperator, left: Expression, right: Expression): Expression {
  switch (operator) {
    case "in":
    case "instanceof":
      return b.refuse(b.at.node, `\`${operator}\` is not supported on a device`);
    case "!=":
      return b.operation("not", b.operation("==", left, right));
    case "!==":
      return b.operation("not", b.operation("===", left, right));
    case "&":
    case "|":
    case "^":
    case "<<":
    case ">>":
    case ">>>": {
      // `a / b | 0` is how JavaScript spells integer division.
      const truncated = (side: Expression): Expression =>
        side.kind === "operation" && side.operator === "/" ? rounded(b, "trunc", side) : side;
      return b.operation(operator, truncated(left), truncated(right));
    }
    default:
      return b.operation(operator, left, right);
  }
}

function isBoolean(value: Expression): boolean {
  return value.kind === "operation" && BOOLEAN_OPERATORS.has(value.operator);
}

export function unlessUndefined(b: Builder, value: Expression, lowerFallback: () => Expression): Expression {
  const result = b.variable();
  b.assign(result, value);
  b.branch(b.operation("===", b.read(result), b.constant(undefined)), () => b.assign(result, lowerFallback()));
  return b.read(result);
}

/** `left && right` and its kin, whose value is one of the two. */
export function lowerLogical(
  b: Builder,
  operator: ES.LogicalOperator,
  left: Expression,
  lowerRight: () => Expression,
): Expression {
  if (operator === "??") return unlessUndefined(b, left, lowerRight);
  const isAnd = operator === "&&";
  const [effects, right] = b.capture(lowerRight);
  if (isBoolean(left) && isBoolean(right) && effects.length === 0) {
    return b.operation(isAnd ? "and" : "or", left, right);
  }
  // A comparison is tested where it stands, so that its operands are narrowed for the right side.
  const result = b.variable();
  b.assign(result, isBoolean(left) ? b.constant(!isAnd) : left);
  const test = isBoolean(left) ? left : b.read(result);
  b.branch(isAnd ? test : b.operation("not", test), () => {
    b.emitAll(effects);
    b.assign(result, right);
  });
  return b.read(result);
}

/** An expression of which only the truth matters. */
export function lowerCondition(b: Builder, node: ES.Node): Expression {
  if (node.type !== "LogicalExpression" || node.operator === "??") return lowerValue(b, node);
  const truth = (side: ES.Node): Expression => {
    const value = lowerCondition(b, side);
    return isBoolean(value) ? value : b.operation("not", b.operation("not", value));
  };
  return b.within(node, () => lowerLogical(b, node.operator, truth(node.left), () => truth(node.right)));
}
