/** The names in a program being written: its parameters, variables, arrays and library functions. */

import type { Facts, Signature } from "../analyse/facts";
import {
  commonRepresentation,
  FLOAT_EXACT,
  isIntegral,
  magnitude,
  type Representation,
  representationOf,
  type Scalar,
} from "../analyse/numbers";
import { type Definition, joinValues, type KernelArray, type LocalArray, type Value } from "../analyse/values";
import { known } from "../errors";
import { type Axis, type Expression, type Operator, type Program, refuse, type Variable } from "../ir";
import type { Uses } from "../uses";
import { call, type FloatType, identifier, type NumberType } from "./code";
import { type LibraryFunction, libraryName, librarySource } from "./library";

const PLAIN: readonly Operator[] = ["+", "-", "*", "/", "negate", "abs", "<", "<=", ">", ">=", "==", "==="];

/** The C types of `real` and `wide` values. */
export interface Precision {
  readonly real: FloatType;
  readonly wide: FloatType;
}

/** What the host must pass. `input` is a position in `Program.inputs`. */
export type Parameter =
  | { readonly kind: "seed" }
  | { readonly kind: "result"; readonly output: number }
  | { readonly kind: "size"; readonly axis: Axis }
  | { readonly kind: "scalar"; readonly input: number; readonly type: NumberType }
  | { readonly kind: "buffer"; readonly input: number }
  | { readonly kind: "extent"; readonly input: number; readonly depth: number };

export interface ScalarVariable {
  readonly kind: "scalar";
  readonly name: string;
  readonly type: NumberType;
}

/** A variable that holds an array: which one, unless that is known, and the subscripts applied. */
export interface ViewVariable {
  readonly kind: "view";
  readonly selector: string | undefined;
  readonly indices: readonly string[];
}

/** What all the definitions of each web that is read can be. */
export function webValues(facts: Facts): Map<Definition, Value> {
  const read = new Set([...facts.sources.values()].map((definition) => facts.web(definition)));
  const values = new Map<Definition, Value>();
  for (const statement of facts.reached) {
    if (statement.kind !== "assign" && statement.kind !== "allocate") continue;
    const web = facts.web(statement);
    const value = facts.value(statement);
    if (read.has(web)) values.set(web, joinValues(values.get(web) ?? value, value));
  }
  return values;
}

/** A long literal of numbers that nothing changes, which all work-items can share. */
export function isTable({ written, statement: { type, values } }: LocalArray): boolean {
  return !written && type === "Array" && values.length > 8 && values.every(({ kind }) => kind === "constant");
}

export class Unit {
  readonly parameters = new Map<string, { declaration: string; parameter: Parameter }>();
  /** Program-scope text, by name. */
  readonly globals = new Map<string, string>();
  readonly declarations: string[] = [];
  /** Some product must be rounded before it is added to, as JavaScript would. */
  forbidsContraction = false;
  private readonly variables = new Map<Definition, ScalarVariable | ViewVariable>();
  private nameCount = 0;

  constructor(
    readonly program: Program,
    private readonly uses: Uses,
    readonly signature: Signature,
    readonly facts: Facts,
    readonly precision: Precision,
    private readonly webs: ReadonlyMap<Definition, Value>,
    /** Whole numbers held as floats because the sign of their zero is used. Only ever grows. */
    private readonly signedWebs: Set<Definition>,
  ) {}

  /** The type of an expression, a variable or an input, if it may have a fraction. */
  real(subject: Expression | Variable | number): FloatType {
    const isWide =
      this.uses.precise.has(subject) || (typeof subject === "object" && "kind" in subject && this.isFedWide(subject));
    return isWide ? this.precision.wide : this.precision.real;
  }

  /** Arithmetic on a fraction that is held in the wide type stays there, or `t < 7` could disagree with `Math.floor(t)`. */
  private isFedWide(expression: Expression): boolean {
    if (expression.kind === "operation")
      return PLAIN.includes(expression.operator) && expression.args.some((arg) => this.isFedWide(arg));
    const value = this.facts.value(expression);
    if (value.kind === "scalar" && value.whole) return false;
    if (expression.kind === "index") return this.isFedWide(expression.array);
    if (expression.kind === "input") return this.uses.precise.has(expression.index);
    return expression.kind === "read" && this.uses.precise.has(expression.variable);
  }

  type(representation: Representation, real: FloatType): NumberType {
    return representation === "real" ? real : representation === "wide" ? this.precision.wide : representation;
  }

  isPicture(output: number): boolean {
    return output === 0 && this.program.graphical;
  }

  lanes(output: number): number {
    return this.isPicture(output) ? 4 : (this.facts.lanes[output] ?? 0);
  }

  result(output: number): string {
    const type = this.isPicture(output) ? "uchar" : this.precision.real;
    return this.parameter(`global ${type} *`, `result${output || ""}`, { kind: "result", output });
  }

  /** The cheapest floating-point type in which these whole numbers are exact. */
  exactFloat(values: readonly Scalar[]): FloatType {
    return values.every((value) => magnitude(value) <= FLOAT_EXACT) ? this.precision.real : this.precision.wide;
  }

  /** The type for integers whose -0 matters. Without doubles, large ones keep their digits and lose that. */
  signedType(values: readonly Scalar[]): NumberType {
    const type = this.exactFloat(values);
    const isExact = type === "double" || values.every((value) => magnitude(value) <= FLOAT_EXACT);
    return isExact ? type : this.type(commonRepresentation(values), type);
  }

  /** The type that holds `value`, with its -0 if `signed`. */
  storageType(variable: Variable, value: Scalar, signed: boolean): NumberType {
    const representation = representationOf(value);
    return signed && isIntegral(representation)
      ? this.signedType([value])
      : this.type(representation, this.real(variable));
  }

  name(hint: string): string {
    return identifier(hint, this.nameCount++);
  }

  declare(type: string, hint: string, initial = "0"): string {
    const name = this.name(hint);
    this.declarations.push(`${type} ${name} = ${initial};`);
    return name;
  }

  parameter(type: string, name: string, parameter: Parameter): string {
    this.parameters.set(name, { declaration: `${type} ${name}`, parameter });
    return name;
  }

  size(axis: Axis): string {
    return this.parameter("int", ["width", "height", "depth"][axis], { kind: "size", axis });
  }

  inputName(input: number): string {
    return `in_${identifier(this.program.inputs[input].name, input)}`;
  }

  library(name: LibraryFunction, type: NumberType, ...args: string[]): string {
    this.globals.set(libraryName(name, type), librarySource(name, type));
    return call(libraryName(name, type), ...args);
  }

  /** The web that a read takes its value from. */
  source(read: Expression): Definition {
    return this.facts.web(known(this.facts.sources.get(read)));
  }

  keepSignOfZero(web: Definition): void {
    this.signedWebs.add(web);
  }

  /** The variables that may still hold an older array from the same statement. */
  holders(array: KernelArray): Definition[] {
    if (array.kind === "input" || isTable(array)) return [];
    return [...new Set([...array.holders].map((holder) => this.facts.web(holder)))];
  }

  /** How many C arrays stand for `array`: one more than can be in use when it is made anew. */
  copies(array: KernelArray): number {
    return this.holders(array).length + 1;
  }

  /** Undefined if nothing reads the definition. */
  variable(definition: Definition): ScalarVariable | ViewVariable | undefined {
    const web = this.facts.web(definition);
    const value = this.webs.get(web);
    if (!value) return undefined;
    let variable = this.variables.get(web);
    if (variable) return variable;

    const { name } = web.target;
    if (value.kind === "unusable") refuse(web.kind === "assign" ? web.value.at : web.at, value.reason);
    if (value.kind === "scalar") {
      const type = this.storageType(web.target, value, this.signedWebs.has(web));
      variable = { kind: "scalar", type, name: this.declare(type, name) };
    } else {
      const varies = value.optional || value.arrays.length > 1 || this.copies(value.arrays[0]) > 1;
      const selector = varies ? this.declare("int", name, "-1") : undefined;
      variable = { kind: "view", selector, indices: value.indices.map(() => this.declare("int", name)) };
    }
    this.variables.set(web, variable);
    return variable;
  }
}
