/**
 * A kernel between JavaScript and OpenCL C: one untyped function, with every call inlined.
 *
 * Expressions have no effects and cannot fail, so their operands may run in any order. Control flow
 * is `if`, `loop`, and `break` out of an enclosing block. No node occurs twice in a program, so later
 * passes keep their results in maps keyed by node.
 */

import type * as ES from "estree";
import type { ParsedFunction } from "./parse";

/** The JavaScript that a node came from. */
export interface Origin {
  readonly parsed: ParsedFunction;
  readonly node: ES.Node;
}

export function refuse({ parsed, node }: Origin, message: string): never {
  throw parsed.error(node, message);
}

export interface Variable {
  /** Dense from zero. */
  readonly id: number;
  readonly name: string;
}

export interface Label {
  readonly id: number;
}

/** `Math` functions of one argument that OpenCL has under the same name and meaning. */
export const TRANSCENDENTALS = [
  "acos", "acosh", "asin", "asinh", "atan", "atanh", "cbrt", "cos", "cosh", "exp", "expm1",
  "log", "log10", "log1p", "log2", "sin", "sinh", "sqrt", "tan", "tanh",
] as const;

export type Transcendental = (typeof TRANSCENDENTALS)[number];
export type Rounding = "floor" | "ceil" | "trunc";
export type Comparison = "<" | "<=" | ">" | ">=" | "==" | "===";
export type Bitwise = "&" | "|" | "^" | "<<" | ">>" | ">>>" | "imul" | "clz32";

export type Operator =
  | "+" | "-" | "*" | "/" | "%" | "**" | "negate" | "number"
  | "abs" | "sign" | "min" | "max" | "round" | "fround" | "atan2" | "hypot"
  | Transcendental | Rounding | Comparison | Bitwise
  // A quotient that is rounded at once, which for integers needs no floating point.
  | `${Rounding}/`
  // These give a boolean, whatever their operands are.
  | "not" | "and" | "or";

export const AXES = [0, 1, 2] as const;
export type Axis = (typeof AXES)[number];

export type ExpressionBody =
  | { readonly kind: "constant"; readonly value: number | boolean | undefined }
  | { readonly kind: "read"; readonly variable: Variable }
  | { readonly kind: "input"; readonly index: number }
  | { readonly kind: "thread" | "size"; readonly axis: Axis }
  // The one expression with an effect; it only occurs as the whole value of an `assign`.
  | { readonly kind: "random" }
  | { readonly kind: "operation"; readonly operator: Operator; readonly args: readonly Expression[] }
  | { readonly kind: "index"; readonly array: Expression; readonly index: Expression }
  | { readonly kind: "length"; readonly array: Expression };

export type Expression = ExpressionBody & { readonly at: Origin };
export type Operation = Extract<Expression, { kind: "operation" }>;

/** Constructors of local arrays. */
export const ARRAY_TYPES = [
  "Array", "Float32Array", "Float64Array",
  "Int8Array", "Uint8Array", "Int16Array", "Uint16Array", "Int32Array", "Uint32Array",
] as const;

export type ArrayType = (typeof ARRAY_TYPES)[number];

export interface Assign {
  readonly kind: "assign";
  readonly target: Variable;
  readonly value: Expression;
}

/** Makes a local array. `values` are numbers or rows, in row-major order; if there are none, all is zero. */
export interface Allocate {
  readonly kind: "allocate";
  readonly target: Variable;
  readonly type: ArrayType;
  readonly shape: readonly Expression[];
  readonly values: readonly Expression[];
  readonly at: Origin;
}

export interface Store {
  readonly kind: "store";
  readonly array: Expression;
  readonly index: Expression;
  /** A number or a row. */
  readonly value: Expression;
  /** The row is made for this store, and nothing else refers to it. */
  readonly isNewRow?: boolean;
}

/** Sets the work-item's element of an output: 0 is the kernel's own, and the rest are those of a kernel map. */
export interface Output {
  readonly kind: "output";
  readonly output: number;
  /** Zero if there is none. */
  readonly value: Expression | undefined;
}

export interface If {
  readonly kind: "if";
  readonly test: Expression;
  readonly then: readonly Statement[];
  readonly otherwise: readonly Statement[];
}

/** Runs `body`, then `update`, while `test` holds or until a `break`. */
export interface Loop {
  readonly kind: "loop";
  readonly label: Label;
  readonly test: Expression | undefined;
  readonly body: readonly Statement[];
  readonly update: readonly Statement[];
}

export type Statement =
  | Assign
  | Allocate
  | Store
  | Output
  | If
  | Loop
  | { readonly kind: "block"; readonly label: Label; readonly body: readonly Statement[] }
  | { readonly kind: "break"; readonly label: Label }
  // Ends the work-item.
  | { readonly kind: "return" };

/** A value that comes from the host. */
export type InputSlot =
  | { readonly kind: "argument"; readonly name: string; readonly position: number }
  | { readonly kind: "constant"; readonly name: string };

export interface Program {
  readonly body: readonly Statement[];
  readonly inputs: readonly InputSlot[];
  readonly variableCount: number;
  readonly outputCount: number;
  /** Output 0 is of pixels. */
  readonly graphical: boolean;
  readonly at: Origin;
}
