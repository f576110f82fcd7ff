/** The part of GPU.js's `utils` that is not about WebGL. */

import { Input, isArray, nest, type TypedArray } from "./arrays";
import { describe, TranslationError } from "./errors";
import { ParsedFunction } from "./parse";
import { flipPixels } from "./pictures";
import { Texture } from "./texture";

function parse(source: object | string): ParsedFunction {
  const parsed = ParsedFunction.from("function", String(source));
  if (parsed instanceof TranslationError) throw parsed;
  return parsed;
}

/** The name that a minifier has given a variable, from `() => variable`. */
function getMinifySafeName(getter: () => unknown): string {
  const { body } = parse(getter).node;
  const value =
    body.type === "BlockStatement" ? body.body.find((each) => each.type === "ReturnStatement")?.argument : body;
  if (value?.type !== "Identifier") throw new TypeError("getMinifySafeName needs a function such as `() => variable`");
  return value.name;
}

function getArgumentNamesFromString(source: string): string[] {
  return parse(source).node.params.flatMap((param) => {
    const target = param.type === "AssignmentPattern" ? param.left : param;
    return target.type === "Identifier" ? target.name : [];
  });
}

function getFunctionNameFromString(source: string): string {
  const { node } = parse(source);
  return ("id" in node && node.id?.name) || "";
}

/** Width, height and depth. With `pad`, there are at least three. */
function getDimensions(value: unknown, pad = false): Int32Array {
  const lengths = value instanceof Texture ? [...value.output] : value instanceof Input ? [...value.size] : [];
  for (let row = value; isArray(row); row = row[0]) lengths.unshift(row.length);
  if (lengths.length === 0) throw new TypeError(`${describe(value)} has no dimensions`);
  while (pad && lengths.length < 3) lengths.push(1);
  return Int32Array.from(lengths);
}

/** Gives the position after the last number. */
function flattenTo(rows: ArrayLike<unknown>, target: TypedArray, offset = 0): number {
  if (isArray(rows[0]))
    return Array.from(rows).reduce<number>((at, row) => flattenTo(row as unknown[], target, at), offset);
  target.set(rows as ArrayLike<number>, offset);
  return offset + rows.length;
}

function splitArray<Row extends TypedArray>(flat: Row, width: number): Row[] {
  return nest(flat, [Math.ceil(flat.length / width), width]) as Row[];
}

export const utils = {
  flattenTo,
  flipPixels,
  getArgumentNamesFromString,
  getDimensions,
  getFunctionNameFromString,
  getMinifySafeName,
  isArray: (value: unknown): boolean => isArray(value),
  isFunction: (value: unknown): boolean => typeof value === "function",
  splitArray,
};
