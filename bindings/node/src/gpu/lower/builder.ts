/** The state of lowering: the statements so far, and the chain of calls being inlined. */

import type * as ES from "estree";
import type { Expression, ExpressionBody, InputSlot, Label, Operator, Origin, Statement, Variable } from "../ir";
import type { Declared, KernelSource, ParsedFunction } from "../parse";
import { removeTailBreaks } from "./tail-breaks";

/** Inlining can multiply a kernel's size without bound. */
const MAX_NODES = 200_000;
const MAX_DEPTH = 400;

/** A function, with the call whose variables it can see. */
export interface Closure {
  readonly kind: "function";
  readonly parsed: ParsedFunction;
  readonly node: ES.Function;
  readonly outer: Frame | undefined;
  /** The output that gets what it returns, if it is a function of a kernel map. */
  readonly output?: number;
}

/** A value that exists only while translating, such as `this.thread` or `Math.sin`. */
export type Static =
  | Closure
  | { readonly kind: "object"; readonly name: "this" | "thread" | "size" | "constants" | "Math" }
  | { readonly kind: "math"; readonly name: string }
  | { readonly kind: "color" };

/** A statement that `break` or `continue` can name. */
export interface JumpTarget {
  readonly names: readonly string[];
  /** Whether a `break` without a name stops here. */
  readonly implicit: boolean;
  readonly exit: Label;
  readonly next?: Label;
}

/** One inlined call. */
export interface Frame {
  readonly closure: Closure;
  readonly caller: Frame | undefined;
  readonly variables: Map<Declared, Variable>;
  readonly statics: Map<Declared, Static>;
  readonly targets: JumpTarget[];
  /** Where `return` puts its value and jumps; undefined in the kernel itself. */
  readonly exit: { readonly result: Variable; readonly label: Label } | undefined;
}

export function newFrame(closure: Closure, caller?: Frame, exit?: Frame["exit"]): Frame {
  return { closure, caller, exit, variables: new Map(), statics: new Map(), targets: [] };
}

export class Builder {
  readonly inputs: InputSlot[] = [];
  variableCount = 0;
  /** `this.thread` is read through variables, so that tests of it narrow its range. */
  readonly thread = ["x", "y", "z"].map((name) => this.variable(name));
  /** What new expressions and errors point at. */
  at: Origin;
  private statements: Statement[] = [];
  private labelCount = 0;
  private nodeCount = 0;
  private depth = 0;

  constructor(
    readonly source: KernelSource,
    public frame: Frame,
  ) {
    this.at = frame.closure;
  }

  get parsed(): ParsedFunction {
    return this.frame.closure.parsed;
  }

  refuse(node: ES.Node, message: string): never {
    throw this.parsed.error(node, message);
  }

  /** Runs `lower` with `node` as the origin of what it makes. */
  within<T>(node: ES.Node, lower: () => T): T {
    if (++this.nodeCount > MAX_NODES) this.refuse(node, "the kernel is too large once calls are inlined");
    if (++this.depth > MAX_DEPTH) this.refuse(node, "this is nested too deeply");
    const outer = this.at;
    this.at = { parsed: this.parsed, node };
    const lowered = lower();
    this.at = outer;
    this.depth--;
    return lowered;
  }

  variable(name = "t"): Variable {
    return { id: this.variableCount++, name };
  }

  label(): Label {
    return { id: this.labelCount++ };
  }

  expression(body: ExpressionBody): Expression {
    return { ...body, at: this.at };
  }

  constant(value: number | boolean | undefined): Expression {
    return this.expression({ kind: "constant", value });
  }

  read(variable: Variable): Expression {
    return this.expression({ kind: "read", variable });
  }

  operation(operator: Operator, ...args: Expression[]): Expression {
    return this.expression({ kind: "operation", operator, args });
  }

  index(array: Expression, index: Expression): Expression {
    return this.expression({ kind: "index", array, index });
  }

  input(slot: InputSlot): Expression {
    let index = this.inputs.findIndex(
      ({ kind, name }) => kind === "constant" && kind === slot.kind && name === slot.name,
    );
    if (index < 0) index = this.inputs.push(slot) - 1;
    return this.expression({ kind: "input", index });
  }

  emit(statement: Statement): void {
    this.statements.push(statement);
  }

  emitAll(statements: readonly Statement[]): void {
    for (const statement of statements) this.emit(statement);
  }

  assign(target: Variable, value: Expression): void {
    this.emit({ kind: "assign", target, value });
  }

  /** Evaluates `value` here, and gives a way to use it any number of times later. */
  keep(value: Expression): () => Expression {
    if (value.kind === "constant") return () => ({ ...value });
    const variable = this.variable();
    this.assign(variable, value);
    return () => ({ kind: "read", variable, at: value.at });
  }

  /** Collects the statements that `lower` emits, instead of emitting them. */
  capture<T>(lower: () => T): [Statement[], T] {
    const outer = this.statements;
    const inner = (this.statements = []);
    const lowered = lower();
    this.statements = outer;
    return [inner, lowered];
  }

  branch(test: Expression, then: () => void, otherwise?: () => void): void {
    this.emit({
      kind: "if",
      test,
      then: this.capture(then)[0],
      otherwise: otherwise ? this.capture(otherwise)[0] : [],
    });
  }

  breakIf(test: Expression, label: Label): void {
    this.branch(test, () => this.emit({ kind: "break", label }));
  }

  block(label: Label, lower: () => void): void {
    this.emitAll(removeTailBreaks(label, this.capture(lower)[0]));
  }

  /** Lowers operands left to right, keeping the value of any that a later one's effects could change. */
  sequence(operands: readonly (() => Expression)[]): Expression[] {
    const parts = operands.map((operand) => this.capture(operand));
    const last = parts.findLastIndex(([statements]) => statements.length > 0);
    return parts.map(([statements, value], position) => {
      this.emitAll(statements);
      return position < last ? this.keep(value)() : value;
    });
  }

  /** Emits a loop over the positions of an array. */
  forEachIndex(array: () => Expression, label: Label, lower: (index: () => Expression) => void): void {
    const counter = this.variable("i");
    const index = (): Expression => this.read(counter);
    this.assign(counter, this.constant(0));
    this.emit({
      kind: "loop",
      label,
      test: this.operation("<", index(), this.expression({ kind: "length", array: array() })),
      body: this.capture(() => lower(index))[0],
      update: [{ kind: "assign", target: counter, value: this.operation("+", index(), this.constant(1)) }],
    });
  }
}
