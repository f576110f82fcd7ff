/**
 * Narrows the ranges of variables by the tests that they have passed.
 *
 * A test that cannot pass still leaves a range, its nearest value. Ranges depend on one call's sizes
 * and arguments, and the OpenCL text should not change with them more than it must.
 */

import type { Comparison, Expression } from "../ir";
import { isInteger, loosened, pointOf, type Scalar, UNDEFINED } from "./numbers";
import { rebind, type State } from "./values";

type Order = Exclude<Comparison, "==="> | "!=";

const NEGATED = { "<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=" } as const;
const MIRRORED = { "<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!=" } as const;

export class Narrower {
  /** Changes `state`. `scalarOf` gives what the operands were before the test. */
  constructor(
    private readonly state: State,
    private readonly scalarOf: (expression: Expression) => Scalar,
  ) {}

  /** Takes `test`, which is not a logical operation, to have come out as `outcome`. */
  assume(test: Expression, outcome: boolean): void {
    const operator = test.kind === "operation" && test.operator === "===" ? "==" : undefined;
    if (test.kind !== "operation" || !(operator || test.operator in NEGATED)) {
      if (!this.scalarOf(test).nan) this.compare(test, outcome ? "!=" : "==", 0, 0);
      return;
    }
    const order = operator ?? (test.operator as keyof typeof NEGATED);
    const [left, right] = test.args;
    const [a, b] = test.args.map(this.scalarOf);
    // NaN fails both a test and its opposite. `true === 1` and `undefined === undefined` are not about size.
    if (!outcome && (a.nan || b.nan || a.types !== b.types)) return;
    if (order === "==" && (a.types | b.types) & UNDEFINED) return;

    const holds = outcome ? order : NEGATED[order];
    const bounds = (side: Scalar): [number, number] => {
      if (a.whole && b.whole) return [side.lo, side.hi];
      // The whole side is rounded too, when it is converted for the comparison.
      const { lo, hi } = loosened({ ...loosened(side), whole: false });
      return [lo, hi];
    };
    this.compare(left, holds, ...bounds(b));
    this.compare(right, MIRRORED[holds], ...bounds(a));
  }

  /** `subject`, which is not NaN, stands in `order` to some value from `lo` to `hi`. */
  private compare(subject: Expression, order: Order, lo: number, hi: number): void {
    const value = this.scalarOf(subject);
    if (!value.whole) return;
    if (lo === hi) this.noteFactor(subject, order, lo);
    switch (order) {
      case "<":
        return this.confine(subject, -Infinity, Math.ceil(hi) - 1);
      case "<=":
        return this.confine(subject, -Infinity, Math.floor(hi));
      case ">":
        return this.confine(subject, Math.floor(lo) + 1, Infinity);
      case ">=":
        return this.confine(subject, Math.ceil(lo), Infinity);
      case "==":
        return this.confine(subject, Math.ceil(lo), Math.floor(hi));
      case "!=":
        if (lo === hi && lo === value.lo) this.confine(subject, lo + 1, Infinity);
        else if (lo === hi && hi === value.hi) this.confine(subject, -Infinity, hi - 1);
    }
  }

  private confine(subject: Expression, lo: number, hi: number): void {
    if (subject.kind === "read") {
      const value = this.state[subject.variable.id]?.value;
      if (value?.kind !== "scalar") return;
      const within = (bound: number): number => Math.min(Math.max(bound, value.lo), value.hi) + 0;
      const types = value.types & ~UNDEFINED || value.types;
      rebind(this.state, subject.variable, {
        ...value,
        types,
        nan: false,
        lo: within(Math.min(lo, hi)),
        hi: within(hi),
      });
    } else if (subject.kind === "operation" && (subject.operator === "+" || subject.operator === "-")) {
      const [a, b] = subject.args.map(this.scalarOf);
      if (![a, b, this.scalarOf(subject)].every(isInteger)) return;
      if (subject.operator === "+") {
        this.confine(subject.args[0], lo - b.hi, hi - b.lo);
        this.confine(subject.args[1], lo - a.hi, hi - a.lo);
      } else {
        this.confine(subject.args[0], lo + b.lo, hi + b.hi);
        this.confine(subject.args[1], a.lo - hi, a.hi - lo);
      }
    }
  }

  /** After `n % 2 === 0` or `(n & 1) === 0`, `n / 2` is a whole number. */
  private noteFactor(subject: Expression, order: Order, other: number): void {
    if (subject.kind !== "operation" || (subject.operator !== "%" && subject.operator !== "&")) return;
    const [dividend, divisor] = subject.args;
    const operand = pointOf(this.scalarOf(divisor));
    const factor = subject.operator === "%" ? operand : operand === 1 ? 2 : undefined;
    const { lo, hi } = this.scalarOf(subject);
    const isZero = order === "==" ? other === 0 : order === "!=" && other === 1 && lo === 0 && hi === 1;
    if (!isZero || !factor || dividend.kind !== "read") return;
    const value = this.state[dividend.variable.id]?.value;
    if (value?.kind === "scalar" && value.whole)
      rebind(this.state, dividend.variable, { ...value, factor: Math.abs(factor) });
  }
}
