/** Lowers everything that gives a variable or an element a value, destructuring included. */

import type * as ES from "estree";
import type { Expression } from "../ir";
import { CHANNELS, keyName } from "../parse";
import type { Builder } from "./builder";
import {
  asValue,
  binary,
  lowerLogical,
  lowerOperand,
  lowerValue,
  lowerValues,
  unlessUndefined,
  unsupported,
} from "./expressions";
import { bindName, isStatic, type Operand, property } from "./names";

/** Something assignable whose own operands have been evaluated. */
interface Place {
  get(): Expression;
  /** Gives the value that was assigned. */
  set(value: Expression, isNewRow?: boolean): Expression;
}

function lowerPlace(b: Builder, node: ES.Node): Place {
  if (node.type === "Identifier") {
    const get = (): Expression => lowerValue(b, node);
    return {
      get,
      set(value) {
        bindName(b, node, value);
        return get();
      },
    };
  }
  const key = node.type === "MemberExpression" ? subscriptOf(node) : undefined;
  if (node.type !== "MemberExpression" || !key) {
    return b.refuse(node, "only variables and elements of local arrays can be assigned to");
  }
  const [array, index] = lowerValues(b, [node.object, key]).map((each) => b.keep(each));
  return {
    get: () => b.index(array(), index()),
    set(value, isNewRow) {
      const kept = b.keep(value);
      b.emit({ kind: "store", array: array(), index: index(), value: kept(), isNewRow });
      return kept();
    },
  };
}

/** The index in `a[index]`, or that of the channel in `pixel.r`. */
function subscriptOf({ property, computed }: ES.MemberExpression): ES.Node | undefined {
  const name = keyName(property, computed);
  if (name === undefined) return property;
  return CHANNELS.includes(name)
    ? { type: "Literal", value: CHANNELS.indexOf(name), range: property.range }
    : undefined;
}

export function lowerAssignment(b: Builder, node: ES.AssignmentExpression, isValueUsed = true): Operand {
  const { operator, left, right } = node;
  if (operator === "=" && left.type !== "MemberExpression") {
    const value = lowerOperand(b, right);
    if (left.type === "Identifier") {
      bindName(b, left, value);
      return lowerOperand(b, left);
    }
    const kept = keepOperand(b, value);
    bindPattern(b, left, kept());
    return kept();
  }

  const place = lowerPlace(b, left);
  const lowerRight = (): Expression => lowerValue(b, right);
  switch (operator) {
    case "=":
      return place.set(lowerRight(), !isValueUsed && right.type === "ArrayExpression");
    case "&&=":
    case "||=":
    case "??=":
      return lowerLogical(b, operator.slice(0, -1) as ES.LogicalOperator, place.get(), () => place.set(lowerRight()));
    default: {
      const [old, operand] = b.sequence([place.get, lowerRight]);
      return place.set(binary(b, operator.slice(0, -1) as ES.BinaryOperator, old, operand));
    }
  }
}

export function lowerUpdate(b: Builder, { operator, prefix, argument }: ES.UpdateExpression): Expression {
  const place = lowerPlace(b, argument);
  const old = prefix ? undefined : b.keep(b.operation("number", place.get()));
  const updated = place.set(b.operation(operator === "++" ? "+" : "-", place.get(), b.constant(1)));
  return old ? old() : updated;
}

/** `pattern = init`, where the value of the whole is not needed. */
export function lowerBinding(b: Builder, pattern: ES.Pattern, init: ES.Expression): void {
  // `[a, b] = [b, a]` makes no array, so each value keeps its own type.
  if (pattern.type === "ArrayPattern" && init.type === "ArrayExpression") {
    const sources = init.elements.filter((each) => each !== null);
    if (sources.length === init.elements.length && sources.length === pattern.elements.length) {
      const values = lowerValues(b, sources).map((value) => b.keep(value));
      pattern.elements.forEach((target, position) => target && bindPattern(b, target, values[position]()));
      return;
    }
  }
  bindPattern(b, pattern, lowerOperand(b, init));
}

export function keepOperand(b: Builder, operand: Operand): () => Operand {
  return isStatic(operand) ? () => operand : b.keep(operand);
}

export function bindPattern(b: Builder, pattern: ES.Pattern, value: Operand): void {
  b.within(pattern, () => {
    switch (pattern.type) {
      case "Identifier":
        return bindName(b, pattern, value);
      case "MemberExpression": {
        const kept = b.keep(asValue(b, value, pattern));
        lowerPlace(b, pattern).set(kept());
        return;
      }
      case "AssignmentPattern":
        return bindPattern(b, pattern.left, orDefault(b, value, pattern.right));
      case "ObjectPattern": {
        const object = keepOperand(b, value);
        for (const each of pattern.properties) {
          if (each.type === "RestElement") return unsupported(b, each);
          const name = keyName(each.key, each.computed) ?? b.refuse(each.key, "a key must be a plain name");
          bindPattern(b, each.value, property(b, object(), name, each));
        }
        return;
      }
      case "ArrayPattern": {
        const array = b.keep(asValue(b, value, pattern));
        return pattern.elements.forEach((target, position) => {
          if (target?.type === "AssignmentPattern") b.refuse(target, "an element cannot have a default value");
          if (target) bindPattern(b, target, b.index(array(), b.constant(position)));
        });
      }
      default:
        return unsupported(b, pattern);
    }
  });
}

function orDefault(b: Builder, value: Operand, fallback: ES.Expression): Operand {
  if (isStatic(value)) return value;
  if (value.kind === "constant") return value.value === undefined ? lowerOperand(b, fallback) : value;
  return unlessUndefined(b, value, () => lowerValue(b, fallback));
}
