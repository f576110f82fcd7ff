/**
 * Writes scalar expressions, each in the narrowest C type that keeps its JavaScript meaning.
 *
 * Integers have no -0. Where the sign of a zero can show (`signed` below: in a result, a divisor or
 * a variable with fractions), an integer operation that may give -0 is done in floating point.
 */

import {
  BOOLEAN,
  commonRepresentation,
  includes,
  INT_MIN,
  INT32,
  isInteger,
  pointOf,
  representationOf,
  type Scalar,
  UINT32,
} from "../analyse/numbers";
import { wrapped } from "../analyse/operators";
import type { Bitwise, Expression, Operation, Rounding } from "../ir";
import { Arrays } from "./arrays";
import { bare, call, type Code, convert, infix, isFloat, literal, type NumberType } from "./code";
import type { ScalarVariable, Unit } from "./unit";

export class Scalars {
  readonly arrays: Arrays;
  private randomState: string | undefined;

  constructor(private readonly unit: Unit) {
    this.arrays = new Arrays(unit, this);
  }

  /** `type` must hold the expression's range, or be floating-point. */
  number(expression: Expression, type: NumberType, signed = false): string {
    const fixed = this.fixedValue(expression);
    if (fixed !== undefined) return literal(fixed, type);
    if (expression.kind === "index") return this.arrays.read(expression.array, expression.index, type);
    const keepSign = signed && isFloat(type) && this.unit.facts.scalar(expression).negativeZero;
    return convert(this.natural(expression, keepSign), type);
  }

  /** An `int` that is 1 or 0. */
  truth(expression: Expression): string {
    const value = this.unit.facts.scalar(expression);
    const type = this.typeOf(expression);
    const text = this.number(expression, type);
    if (value.types === BOOLEAN) return text;
    return isFloat(type) ? infix(call("fabs", text), ">", "0") : infix(text, "!=", "0");
  }

  /** JavaScript's conversion of a bitwise operand. */
  int32(expression: Expression): string {
    const fixed = this.fixedValue(expression);
    if (fixed !== undefined) return literal(fixed | 0, "int");
    const type = this.typeOf(expression);
    const text = this.number(expression, type);
    if (isFloat(type)) return this.unit.library("to_int32", type, text);
    return type === "int" ? text : call("as_int", `(uint)${text}`);
  }

  /** An `int` in the range that `asSubscript` gives. */
  subscript(expression: Expression): string {
    const type = this.typeOf(expression);
    const text = this.number(expression, type);
    return type === "int" ? text : this.unit.library("subscript", type, text);
  }

  /** The type that holds an expression's values, and those of `others`. */
  private typeOf(expression: Expression, ...others: Scalar[]): NumberType {
    const { unit } = this;
    return unit.type(commonRepresentation([unit.facts.scalar(expression), ...others]), unit.real(expression));
  }

  /** Literals, whole `this.constants` that have never changed, and comparisons that types decide. */
  private fixedValue(expression: Expression): number | undefined {
    if (expression.kind === "constant") return Number(expression.value);
    const value = this.unit.facts.scalar(expression);
    const isFixed =
      expression.kind === "input"
        ? this.unit.program.inputs[expression.index].kind === "constant"
        : expression.kind === "operation" && value.types === BOOLEAN;
    return isFixed ? pointOf(value) : undefined;
  }

  private natural(expression: Exclude<Expression, { kind: "index" }>, signed: boolean): Code {
    const { unit } = this;
    switch (expression.kind) {
      case "constant":
        return { text: literal(Number(expression.value), unit.precision.real), type: unit.precision.real };
      case "read": {
        const web = unit.source(expression);
        if (signed) unit.keepSignOfZero(web);
        const variable = unit.variable(web);
        // A variable for arrays is only read as a scalar where it is certainly undefined.
        if (variable?.kind === "view") return { text: "NAN", type: "float" };
        return { text: (variable as ScalarVariable).name, type: (variable as ScalarVariable).type };
      }
      case "input": {
        const input = expression.index;
        const type = unit.type(representationOf(unit.facts.scalar(expression)), unit.real(input));
        return { text: unit.parameter(type, unit.inputName(input), { kind: "scalar", input, type }), type };
      }
      case "thread":
        return { text: `(int)get_global_id(${expression.axis})`, type: "int" };
      case "size":
        return { text: unit.size(expression.axis), type: "int" };
      case "length":
        return { text: this.arrays.length(expression.array), type: "int" };
      case "random":
        return this.random();
      case "operation":
        return this.operation(expression, signed);
    }
  }

  private random(): Code {
    const { unit } = this;
    const scramble = (text: string): string => unit.library("scramble", "int", text);
    const seed = unit.parameter("uint", "seed", { kind: "seed" });
    this.randomState ??= unit.declare("uint", "random", scramble(`${scramble("(uint)position")} ^ ${seed}`));
    const bits = scramble(`${this.randomState} += 0x9e3779b9u`);
    return { text: `((float)(${bits} >> 8) * 0x1p-24f)`, type: "float" };
  }

  private operation(expression: Operation, signed: boolean): Code {
    const { unit } = this;
    const { operator, args } = expression;
    const [left, right] = args;
    if (operator === "not") return { text: `(!${this.truth(left)})`, type: "int" };
    if (operator === "and" || operator === "or") {
      return { text: infix(this.truth(left), operator === "and" ? "&&" : "||", this.truth(right)), type: "int" };
    }

    const values = args.map(unit.facts.scalar);
    const result = unit.facts.scalar(expression);
    const common = this.typeOf(expression, ...values);
    const type = signed && !isFloat(common) ? unit.signedType([...values, result]) : common;
    const operand = (position: number): string => this.number(args[position], type, signed);
    const typed = (text: string): Code => ({ text, type });

    switch (operator) {
      case "+":
      case "-": {
        // Without these parentheses a long sum would nest deeper than the validator allows.
        const first = operand(0);
        const isSum = left.kind === "operation" && (left.operator === "+" || left.operator === "-");
        return typed(infix(isSum ? bare(first) : first, operator, operand(1)));
      }
      case "*":
        if (type === "double") unit.forbidsContraction = true;
        return typed(infix(operand(0), "*", operand(1)));
      case "/":
        return isFloat(type)
          ? this.quotient(expression, signed, result.whole)
          : typed(infix(operand(0), "/", operand(1)));
      case "floor/":
      case "ceil/":
      case "trunc/":
        return this.roundedQuotient(operator.slice(0, -1) as Rounding, expression, type, signed);
      case "%":
        if (isFloat(type)) {
          const operands = [operand(0), this.number(right, type)];
          return typed(result.whole ? unit.library("remainder", type, ...operands) : call("fmod", ...operands));
        }
        // INT_MIN % -1 overflows in C.
        return this.integerRemainder(args, values[0].lo === INT_MIN && includes(values[1], -1) ? "long" : type);
      case "**": {
        const base = this.number(left, type, signed || !result.whole);
        if (this.fixedValue(right) === 2) return typed(unit.library("square", type, base));
        if (result.whole) return typed(unit.library("whole_power", type, base, this.number(right, "long")));
        return typed(unit.library("pow", type, base, this.number(right, type)));
      }
      case "negate":
        return typed(`(-${operand(0)})`);
      case "number":
        return typed(operand(0));
      case "abs":
        return typed(isFloat(type) ? call("fabs", operand(0)) : `(${type})${call("abs", operand(0))}`);
      case "sign":
        if (isFloat(type)) return typed(unit.library("sign", type, operand(0)));
        return typed(call("clamp", operand(0), literal(-1, type), literal(1, type)));
      case "min":
      case "max":
        return typed(
          isFloat(type) ? unit.library(operator, type, operand(0), operand(1)) : call(operator, operand(0), operand(1)),
        );
      case "floor":
      case "ceil":
      case "trunc":
      case "round":
        return typed(values[0].whole ? operand(0) : unit.library(operator, type, operand(0)));
      case "fround":
        return { text: this.number(left, "float", signed), type: "float" };
      case "atan2":
        return typed(call(operator, this.number(left, type, true), this.number(right, type, true)));
      case "hypot":
        return typed(call(operator, operand(0), operand(1)));
      case "sqrt":
        return typed(
          values[0].whole && type === "float" ? unit.library("root", type, operand(0)) : call(operator, operand(0)),
        );
      case "<":
      case "<=":
      case ">":
      case ">=":
        return { text: infix(operand(0), operator, operand(1)), type: "int" };
      case "==":
      case "===":
        return { text: infix(operand(0), equality(values[0], values[1]), operand(1)), type: "int" };
      case "&":
      case "|":
      case "^":
      case "<<":
      case ">>":
      case ">>>":
      case "imul":
      case "clz32":
        return this.bitwise(operator, args, result);
      default:
        return typed(call(operator, operand(0)));
    }
  }

  /** `exact` asks that whole operands lose nothing before they are divided. */
  private quotient(expression: Operation, signed: boolean, exact: boolean): Code {
    const { unit } = this;
    const { args } = expression;
    const real = unit.real(expression);
    const values = args.map(unit.facts.scalar);
    const whole = values.every((value) => value.whole);
    const type = real === "float" && whole && (exact || !values.every(isInteger)) ? unit.exactFloat(values) : real;
    const [a, b] = [this.number(args[0], type, signed), this.number(args[1], type, true)];
    const byPowerOfTwo = Number.isInteger(Math.log2(this.fixedValue(args[1]) ?? NaN));
    const mayBeInexact = whole && type === "float" && !byPowerOfTwo;
    return { text: mayBeInexact ? unit.library("quotient", type, a, b) : infix(a, "/", b), type };
  }

  private roundedQuotient(rounding: Rounding, expression: Operation, type: NumberType, signed: boolean): Code {
    const { args } = expression;
    if (isFloat(type)) {
      const quotient = this.quotient(expression, signed, true);
      return { ...quotient, text: this.unit.library(rounding, quotient.type as NumberType, quotient.text) };
    }
    const [a, b] = args.map((arg) => this.number(arg, type));
    const truncates =
      rounding === "trunc" || (rounding === "floor" && args.every((arg) => this.unit.facts.scalar(arg).lo >= 0));
    return { text: truncates ? infix(a, "/", b) : this.unit.library(`${rounding}_divide`, type, a, b), type };
  }

  private integerRemainder([a, b]: readonly Expression[], type: NumberType): Code {
    return { text: infix(this.number(a, type), "%", this.number(b, type)), type };
  }

  private bitwise(operator: Bitwise, [left, right]: readonly Expression[], result: Scalar): Code {
    const int = (text: string): Code => ({ text, type: "int" });
    const a = this.int32(left);
    if (operator === "clz32") return int(call("clz", a));
    const b = this.int32(right);
    const unsigned = call("as_uint", a);
    if (operator === "imul") return int(call("as_int", infix(unsigned, "*", call("as_uint", b))));
    if (operator === "|" && b === "0") return int(a);
    if (operator === "&" || operator === "|" || operator === "^") return int(infix(a, operator, b));

    const { lo, hi } = wrapped(this.unit.facts.scalar(right), INT32);
    const count = lo >= 0 && hi < 32 ? b : infix(b, "&", "31");
    const isSmall = wrapped(this.unit.facts.scalar(left), UINT32).hi <= INT32.hi;
    if (operator === "<<") {
      return int(isSmall && result.lo >= 0 ? infix(a, "<<", count) : call("as_int", infix(unsigned, "<<", count)));
    }
    return operator === ">>" || isSmall
      ? int(infix(a, ">>", count))
      : { text: infix(unsigned, ">>", count), type: "uint" };
  }
}

/**
 * Equality with one end of a range is written as an inequality. Drivers turn `x == 0 || x == 1023`,
 * the test for a stencil's border, into a `switch`, and then cannot vectorise the kernel.
 */
function equality(a: Scalar, b: Scalar): string {
  // An argument's few values so far would make the text change with each new one.
  const isLong = ({ lo, hi }: Scalar): boolean => hi - lo > 16;
  if (![a, b].every(isInteger) || ![a, b].some(isLong)) return "==";
  if (a.lo >= b.hi) return "<=";
  return a.hi <= b.lo ? ">=" : "==";
}
