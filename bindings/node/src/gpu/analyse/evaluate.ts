/** Finds what expressions can be, and what a test's outcome says of the variables in it. */

import { type Expression, type Operation, refuse } from "../ir";
import type { Facts, Signature } from "./facts";
import { Narrower } from "./narrow";
import {
  asSubscript,
  BOOLEAN,
  exactly,
  FRACTION,
  integer,
  join,
  NUMBER,
  type Scalar,
  TRUTH,
  UNDEFINED,
  ZERO,
} from "./numbers";
import { resultOf } from "./operators";
import { joinStates, mayBeEmpty, type State, type Value, type View, viewOf } from "./values";

/** The states in which a test is true and false. `undefined` stands for never. */
export type Outcomes = [State | undefined, State | undefined];

export class Evaluator {
  constructor(
    private readonly facts: Facts,
    private readonly signature: Signature,
  ) {}

  /** A value that is only copied, such as an argument that nothing uses, may be unusable. */
  value(expression: Expression, state: State): Value {
    const value = this.compute(expression, state);
    this.facts.values.set(expression, value);
    return value;
  }

  usable(expression: Expression, state: State): Scalar | View {
    const value = this.value(expression, state);
    return value.kind === "unusable" ? refuse(expression.at, value.reason) : value;
  }

  scalar(expression: Expression, state: State): Scalar {
    this.usable(expression, state);
    return this.facts.scalar(expression);
  }

  view(expression: Expression, state: State): View {
    this.usable(expression, state);
    return this.facts.view(expression);
  }

  /** `array[index]`, as a view even if it is a single element. */
  subscript(array: Expression, index: Expression, state: State): View {
    const view = this.view(array, state);
    const position = this.scalar(index, state);
    if (position.types & BOOLEAN) refuse(index.at, "an index must be a number, and this may be a boolean");
    return { ...view, indices: [...view.indices, asSubscript(position)], rank: view.rank - 1 };
  }

  /** The shapes that the array in `expression` can have, to `levels` dimensions, but for that of a stray row. */
  shapes(expression: Expression, levels: number): (readonly number[])[] {
    const { arrays, rank } = this.facts.view(expression);
    return arrays.map((array) => {
      const start = array.shape.length - rank;
      if (start + levels > 1 && array.kind === "input" && array.ragged) {
        refuse(expression.at, "the rows of this array differ in length, which a device cannot see");
      }
      return array.shape.slice(start, start + levels);
    });
  }

  private compute(expression: Expression, state: State): Value {
    switch (expression.kind) {
      case "constant":
        return exactly(expression.value);
      case "read": {
        const { variable, at } = expression;
        const binding = state[variable.id] ?? refuse(at, `\`${variable.name}\` is used before its declaration`);
        const [first] = binding.definitions;
        for (const other of binding.definitions) this.facts.unite(first, other);
        for (const array of binding.outlived) array.holders.add(first);
        this.facts.sources.set(expression, first);
        return binding.value;
      }
      case "input": {
        const input = this.signature.inputs[expression.index];
        return input.kind === "input" ? viewOf(input) : input;
      }
      case "thread":
        return integer(0, (this.signature.output[expression.axis] ?? 1) - 1);
      case "size":
        return exactly(this.signature.output[expression.axis] ?? 1);
      case "random":
        return FRACTION;
      case "index": {
        const view = this.subscript(expression.array, expression.index, state);
        if (view.rank > 0) return view;
        return view.arrays.map(({ element }) => element).reduce(join, ZERO);
      }
      case "length": {
        const view = this.view(expression.array, state);
        if (view.padded && view.indices.length > 0)
          refuse(expression.at, "this row may be a stray one, which a device cannot see");
        const lengths = this.shapes(expression.array, 1).flat();
        return integer(mayBeEmpty(view) ? 0 : Math.min(...lengths), Math.max(...lengths));
      }
      case "operation":
        return this.operation(expression, state);
    }
  }

  private operation(expression: Operation, state: State): Scalar {
    const { operator, args, at } = expression;
    if (operator === "not" || operator === "and" || operator === "or") {
      this.outcomes(expression, state);
      return this.facts.scalar(expression);
    }
    if (operator === "==" || operator === "===") {
      const types = args.map((arg) => typesOf(this.usable(arg, state)));
      const outcome = equalityByType(operator, types[0], types[1]);
      if (outcome === "unclear") refuse(at, "a device cannot tell the types of these values apart");
      return outcome === "compare" ? TRUTH : exactly(outcome);
    }
    return resultOf(
      operator,
      args.map((arg) => this.scalar(arg, state)),
    );
  }

  outcomes(test: Expression, state: State): Outcomes {
    if (test.kind === "operation" && ["not", "and", "or"].includes(test.operator)) {
      const [yes, no] = this.logicalOutcomes(test, state);
      this.facts.values.set(test, yes && no ? TRUTH : exactly(!no));
      return [yes, no];
    }
    const value = this.scalar(test, state);
    // Only what is the same in every call decides a branch: literals, and comparisons of types.
    if (test.kind === "constant" || (test.kind === "operation" && value.types === BOOLEAN && value.lo === value.hi)) {
      return (test.kind === "constant" ? test.value : value.lo) ? [state, undefined] : [undefined, state];
    }
    const assuming = (outcome: boolean): State => {
      const narrowed = state.slice();
      new Narrower(narrowed, this.facts.scalar).assume(test, outcome);
      return narrowed;
    };
    return [assuming(true), assuming(false)];
  }

  private logicalOutcomes({ operator, args }: Operation, state: State): Outcomes {
    const [yes, no] = this.outcomes(args[0], state);
    if (operator === "not") return [no, yes];
    const undecided = operator === "and" ? yes : no;
    if (!undecided) return [yes, no];
    const [secondYes, secondNo] = this.outcomes(args[1], undecided);
    return operator === "and" ? [secondYes, joinStates(no, secondNo)] : [joinStates(yes, secondYes), secondNo];
  }
}

const ARRAY = 8;

function typesOf(value: Scalar | View): number {
  return value.kind === "scalar" ? value.types : ARRAY | (value.optional ? UNDEFINED : 0);
}

/** Whether types alone decide an equality, or comparing as numbers does, or neither. */
function equalityByType(operator: "==" | "===", a: number, b: number): boolean | "compare" | "unclear" {
  if (a === UNDEFINED && b === UNDEFINED) return true;
  if (a & b & UNDEFINED) return "unclear";
  if (a === UNDEFINED || b === UNDEFINED) return false;
  if ((a | b) & ARRAY) return "unclear";
  if (operator === "==") return "compare";
  if ((a & b) === 0) return false;
  return (a | b) & NUMBER && (a | b) & BOOLEAN ? "unclear" : "compare";
}
