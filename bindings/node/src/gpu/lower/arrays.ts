/** Lowers the ways to make a local array. */

import type * as ES from "estree";
import { ARRAY_TYPES, type ArrayType, type Expression } from "../ir";
import type { Builder } from "./builder";
import { lowerValue, lowerValues } from "./expressions";
import { globalName } from "./names";

export function allocate(b: Builder, type: ArrayType, shape: Expression[], values: Expression[]): Expression {
  // The old array from this same statement may be overwritten, so it must not be read meanwhile.
  const kept = values.map((value) => b.keep(value)());
  const target = b.variable("array");
  b.emit({ kind: "allocate", target, type, shape, values: kept, at: b.at });
  return b.read(target);
}

/** The lengths of the levels at which `nodes` are all literals of one length, and what is below those. */
function flatten(nodes: readonly (ES.Node | null)[]): [number[], (ES.Node | null)[]] {
  const rows = nodes.filter((node) => node?.type === "ArrayExpression").map(({ elements }) => elements);
  if (rows.length < nodes.length || !rows[0] || rows.some(({ length }) => length !== rows[0].length))
    return [[], [...nodes]];
  const [shape, leaves] = flatten(rows.flat());
  return [[rows[0].length, ...shape], leaves];
}

export function lowerArrayLiteral(b: Builder, literal: ES.ArrayExpression, type: ArrayType): Expression {
  const [shape, elements] = flatten([literal]);
  if (shape.includes(0)) b.refuse(literal, "a local array cannot grow: use `new Array(length)`");
  const leaves = elements.map((node) => node ?? b.refuse(literal, "an array literal cannot have holes"));
  const lengths = shape.map((length) => b.constant(length));
  return allocate(b, type, lengths, lowerValues(b, leaves));
}

/** `new Array(8)`, `Array(8)`, `new Float32Array([1, 2])` and the like. */
export function lowerNewArray(b: Builder, node: ES.CallExpression): Expression {
  const type = ARRAY_TYPES.find((each) => each === globalName(b, node.callee));
  if (!type) b.refuse(node, `\`new\` can only make one of: ${ARRAY_TYPES.join(", ")}`);
  const [first, ...others] = node.arguments;
  if (!first || others.length > 0) b.refuse(node, `\`${type}\` takes one argument here, its length`);
  if (first.type === "ArrayExpression" && type !== "Array") return lowerArrayLiteral(b, first, type);
  return allocate(b, type, [lowerValue(b, first)], []);
}

/** `array.fill(value)`. */
export function lowerFill(b: Builder, object: ES.Node, node: ES.CallExpression): Expression {
  if (node.arguments.length !== 1) b.refuse(node, "`fill` takes one argument here");
  const [array, value] = lowerValues(b, [object, node.arguments[0]]).map((each) => b.keep(each));
  b.forEachIndex(array, b.label(), (index) =>
    b.emit({ kind: "store", array: array(), index: index(), value: value() }),
  );
  return array();
}
