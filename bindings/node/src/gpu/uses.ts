/** What becomes of values, followed backwards through the program before any type is known. */

import type { Allocate, Assign, Expression, Operator, Program, Statement, Variable } from "./ir";

/** What a variable may hold at one point. */
interface Holding {
  /** Each is the variable's value, or an element of that `depth` subscripts down. */
  readonly sources: { readonly value: Expression; readonly depth: number }[];
  /** What it may hold on each way here. */
  readonly merged: Holding[];
}

/** Operators that can make a large difference out of the least one. */
const STEPS: readonly Operator[] = [
  "floor", "ceil", "trunc", "round", "floor/", "ceil/", "trunc/", "%", "&", "|", "^", "<<", ">>", ">>>", "imul", "clz32",
];
const TESTS: readonly Operator[] = ["<", "<=", ">", ">=", "==", "===", "not", "and", "or"];
const MAX_SUBSCRIPTS = 4;

export class Uses {
  /**
   * The expressions, variables and inputs from which a subscript or a step is computed. Rounding one
   * to single precision would give another element or number, and not a near one.
   */
  readonly precise = new Set<Expression | Variable | number>();
  /** For each input, the most subscripts in a row. Asking for a length counts as half of one. */
  readonly subscripts: number[];
  private readonly current = new Map<Variable, Holding | undefined>();
  private readonly made = new Map<Statement, Holding>();
  private readonly reads = new Map<Expression, Holding | undefined>();

  constructor(program: Program) {
    this.resolve(program.body);
    const statements = flatten(program.body);
    const stores = statements.filter((statement) => statement.kind === "store");
    for (const { array, value } of stores) this.addStore(array, value);

    const expressions = statements.flatMap(operandsOf).flatMap(withParts);
    this.findPrecise([
      ...stores.map(({ index }) => index),
      ...expressions.flatMap((each) => (each.kind === "index" ? each.index : [])),
      ...expressions.filter((each) => each.kind === "operation" && STEPS.includes(each.operator)),
    ]);
    this.subscripts = program.inputs.map(() => 0);
    this.countSubscripts(expressions.filter(({ kind }) => kind === "index" || kind === "length"));
  }

  private holdingOf(statement: Assign | Allocate): Holding {
    const sources =
      statement.kind === "assign"
        ? [{ value: statement.value, depth: 0 }]
        : statement.values.map((value) => ({ value, depth: statement.shape.length }));
    const holding = this.made.get(statement) ?? { sources, merged: [] };
    this.made.set(statement, holding);
    return holding;
  }

  /** Finds what each read may see. After a branch, and all through a loop, any definition in it may have run. */
  private resolve(statements: readonly Statement[]): void {
    const { current } = this;
    for (const statement of statements) {
      const blocks = blocksOf(statement);
      const [before, after] = [new Map<Variable, Holding | undefined>(), new Map<Variable, Holding>()];
      for (const inner of flatten(blocks.flat())) {
        if (inner.kind !== "assign" && inner.kind !== "allocate") continue;
        const old = current.get(inner.target);
        const merge = after.get(inner.target) ?? { sources: [], merged: old ? [old] : [] };
        merge.merged.push(this.holdingOf(inner));
        before.set(inner.target, old);
        after.set(inner.target, merge);
      }
      const enter = (holdings: typeof before): void =>
        holdings.forEach((holding, variable) => current.set(variable, holding));
      const start = statement.kind === "loop" ? after : before;
      enter(start);
      for (const each of operandsOf(statement).flatMap(withParts)) {
        if (each.kind === "read") this.reads.set(each, current.get(each.variable));
      }
      for (const block of blocks) {
        enter(start);
        this.resolve(block);
      }
      enter(after);
      if (statement.kind === "assign" || statement.kind === "allocate")
        current.set(statement.target, this.holdingOf(statement));
    }
  }

  /** All that `read` may see, but for what is in `seen`. */
  private holdings(read: Expression, seen: Set<Holding>): Holding[] {
    const found: Holding[] = [];
    const pending = [this.reads.get(read)];
    for (const holding of pending) {
      if (!holding || seen.has(holding)) continue;
      seen.add(holding);
      found.push(holding);
      for (const other of holding.merged) pending.push(other);
    }
    return found;
  }

  /** Whatever `array` may have come from gets the value. */
  private addStore(array: Expression, value: Expression): void {
    const seen = new Set<Holding>();
    const pending = [{ value: array, depth: 1 }];
    for (const { value: holder, depth } of pending) {
      if (holder.kind === "index") pending.push({ value: holder.array, depth: depth + 1 });
      for (const { sources } of this.holdings(holder, seen)) {
        for (const source of sources) if (source.depth === 0) pending.push({ value: source.value, depth });
        sources.push({ value, depth });
      }
    }
  }

  private findPrecise(pending: Expression[]): void {
    const seen = new Set<Holding>();
    for (const expression of pending) {
      if (this.precise.has(expression) || (expression.kind === "operation" && TESTS.includes(expression.operator)))
        continue;
      this.precise.add(expression);
      if (expression.kind === "operation") pending.push(...expression.args);
      else if (expression.kind === "index") pending.push(expression.array);
      else if (expression.kind === "input") this.precise.add(expression.index);
      else if (expression.kind === "read") this.precise.add(expression.variable);
      for (const { sources } of this.holdings(expression, seen)) for (const { value } of sources) pending.push(value);
    }
  }

  private countSubscripts(accesses: readonly Expression[]): void {
    const seen = new Map<number, Set<Holding>>();
    const pending = accesses.map((value) => ({ value, depth: 0 }));
    for (const { value, depth } of pending) {
      if (value.kind === "index") pending.push({ value: value.array, depth: depth + 1 });
      else if (value.kind === "length") pending.push({ value: value.array, depth: 0.5 });
      else if (value.kind === "input") this.subscripts[value.index] = Math.max(this.subscripts[value.index], depth);
      if (depth > MAX_SUBSCRIPTS) continue;
      const seenAtDepth = seen.get(depth) ?? new Set();
      seen.set(depth, seenAtDepth);
      for (const source of this.holdings(value, seenAtDepth).flatMap(({ sources }) => sources)) {
        if (depth > source.depth) pending.push({ value: source.value, depth: depth - source.depth });
      }
    }
  }
}

function blocksOf(statement: Statement): (readonly Statement[])[] {
  if (statement.kind === "if") return [statement.then, statement.otherwise];
  if (statement.kind === "loop") return [statement.body, statement.update];
  return statement.kind === "block" ? [statement.body] : [];
}

function flatten(statements: readonly Statement[], all: Statement[] = []): Statement[] {
  for (const statement of statements) {
    all.push(statement);
    for (const block of blocksOf(statement)) flatten(block, all);
  }
  return all;
}

function operandsOf(statement: Statement): readonly Expression[] {
  switch (statement.kind) {
    case "assign":
    case "output":
      return statement.value ? [statement.value] : [];
    case "allocate":
      return [...statement.shape, ...statement.values];
    case "store":
      return [statement.array, statement.index, statement.value];
    case "if":
    case "loop":
      return statement.test ? [statement.test] : [];
    default:
      return [];
  }
}

function withParts(expression: Expression): Expression[] {
  const all = [expression];
  for (const each of all) {
    if (each.kind === "operation") all.push(...each.args);
    if (each.kind === "index") all.push(each.index);
    if (each.kind === "index" || each.kind === "length") all.push(each.array);
  }
  return all;
}
