/** Pieces of OpenCL C. Every expression here can be the operand of any operator as it stands. */

import type { ElementType } from "../analyse/values";

export type FloatType = "float" | "double";
export type NumberType = "int" | "long" | FloatType;

export interface Code {
  readonly text: string;
  readonly type: NumberType | ElementType;
}

export function isFloat(type: Code["type"]): type is FloatType {
  return type === "float" || type === "double";
}

export function convert({ text, type }: Code, wanted: Code["type"]): string {
  return type === wanted ? text : `(${wanted})${text}`;
}

export function infix(left: string, operator: string, right: string): string {
  return `(${left} ${operator} ${right})`;
}

export function call(name: string, ...args: string[]): string {
  return `${name}(${args.map(bare).join(", ")})`;
}

/** Without its outer parentheses, unless they hold a comma expression. */
export function bare(text: string): string {
  if (!text.startsWith("(")) return text;
  let depth = 0;
  for (let at = 0; at < text.length - 1; at++) {
    if (text[at] === "(") depth++;
    else if (text[at] === ")") depth--;
    if (depth === 0 || (depth === 1 && text[at] === ",")) return text;
  }
  return text.slice(1, -1);
}

/** The only way in which a number of the user's becomes text. */
export function literal(value: number, type: NumberType): string {
  if (!isFloat(type)) {
    if (type === "int" && value === -(2 ** 31)) return "(-2147483647 - 1)";
    const digits = `${BigInt(value)}${type === "long" ? "L" : ""}`;
    return value < 0 ? `(${digits})` : digits;
  }
  const rounded = type === "float" ? Math.fround(value) : value;
  const size = Math.abs(rounded);
  let digits: string;
  if (!Number.isFinite(size)) digits = convert({ text: size > 0 ? "INFINITY" : "NAN", type: "float" }, type);
  else {
    // A float is written as the user wrote it, if that is short enough to round only once.
    const short = Number(size.toPrecision(7));
    digits = String(type === "float" && Math.fround(short) === size ? short : size);
    digits += (/[.e]/.test(digits) ? "" : ".0") + (type === "float" ? "f" : "");
  }
  return rounded < 0 || Object.is(rounded, -0) ? `(-${digits})` : digits;
}

/** The only way in which a name of the user's becomes text. `id` makes it unique. */
export function identifier(name: string, id: number): string {
  return `v${id}_${name.replace(/[^A-Za-z0-9]/g, "").slice(0, 24)}`;
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
