/**
 * Finds the type and range of every value, by running the kernel on ranges instead of numbers.
 *
 * Loops are run until nothing grows. Each pass overwrites the facts of the one before, and the last
 * pass over any node starts from a state that covers every real one. The elements of a local array
 * have one range for the whole kernel, so all of it is run again until those are settled too.
 */

import { known } from "../errors";
import {
  type Allocate,
  type ArrayType,
  type Expression,
  type Label,
  type Loop,
  type Program,
  refuse,
  type Statement,
  type Store,
} from "../ir";
import { Evaluator } from "./evaluate";
import { Facts, type Signature } from "./facts";
import { covers, INT32, integer, join, NUMBER, pointOf, REAL, type Scalar, UINT32, widen, ZERO } from "./numbers";
import { type Definition, joinStates, type LocalArray, type State, type Value } from "./values";

/** Passes multiply with the nesting of loops. This is about a second's work. */
const MAX_STEPS = 1_000_000;
const MAX_LOCAL_ELEMENTS = 16_384;
/** How often the range of a local array's elements may grow before it is widened. */
const EXACT_ROUNDS = 3;

/** What the elements of each kind of typed array can be. */
export const TYPED_ELEMENTS: Record<Exclude<ArrayType, "Array">, Scalar> = {
  Float32Array: REAL,
  Float64Array: REAL,
  Int8Array: integer(-128, 127),
  Uint8Array: integer(0, 255),
  Int16Array: integer(-32768, 32767),
  Uint16Array: integer(0, 65535),
  Int32Array: INT32,
  Uint32Array: UINT32,
};

export function analyse(program: Program, signature: Signature): Facts {
  return new Analysis(program, signature).run();
}

class Analysis {
  private readonly facts = new Facts();
  private readonly evaluator: Evaluator;
  /** The states that have jumped to the end of each open block or loop. */
  private readonly exits = new Map<Label, State | undefined>();
  /** What each statement last put into plain local arrays. */
  private readonly stored = new Map<Allocate | Store, { arrays: readonly LocalArray[]; value: Scalar }>();
  private steps = 0;

  constructor(
    private readonly program: Program,
    signature: Signature,
  ) {
    this.evaluator = new Evaluator(this.facts, signature);
  }

  run(): Facts {
    const growth = new Map<LocalArray, number>();
    for (let settled = false; !settled;) {
      const before = new Map([...this.facts.localArrays.values()].map((array) => [array, array.element]));
      this.block(this.program.body, new Array(this.program.variableCount).fill(undefined));
      for (const { arrays, value } of this.stored.values()) {
        for (const array of arrays) array.element = join(array.element, value);
      }
      settled = true;
      for (const array of this.facts.localArrays.values()) {
        const old = before.get(array) ?? ZERO;
        if (covers(old, array.element)) continue;
        settled = false;
        growth.set(array, (growth.get(array) ?? 0) + 1);
        if (known(growth.get(array)) > EXACT_ROUNDS) array.element = widen(old, array.element);
      }
    }
    return this.facts;
  }

  /** Gives the state after the statements, if their end can be reached. Leaves `entry` as it was. */
  private block(statements: readonly Statement[], entry: State | undefined): State | undefined {
    let state = entry?.slice();
    this.steps += statements.length + this.program.variableCount / 64;
    if (this.steps > MAX_STEPS) refuse(this.program.at, "the kernel is too large or its loops nest too deeply");
    for (const statement of statements) {
      if (!state) break;
      this.facts.reached.add(statement);
      state = this.statement(statement, state);
    }
    return state;
  }

  private statement(statement: Statement, state: State): State | undefined {
    switch (statement.kind) {
      case "assign":
        return this.define(statement, this.evaluator.value(statement.value, state), state);
      case "allocate":
        return this.allocate(statement, state);
      case "store":
        this.store(statement, state);
        return state;
      case "if": {
        const [yes, no] = this.evaluator.outcomes(statement.test, state);
        return joinStates(this.block(statement.then, yes), this.block(statement.otherwise, no));
      }
      case "loop":
        return this.loop(statement, state);
      case "block":
        return joinStates(this.block(statement.body, state), this.takeExit(statement.label));
      case "break":
        this.exits.set(statement.label, joinStates(this.exits.get(statement.label), state));
        return undefined;
      case "result":
        if (statement.value) this.result(statement.value, state);
        return undefined;
    }
  }

  private takeExit(label: Label): State | undefined {
    const state = this.exits.get(label);
    this.exits.delete(label);
    return state;
  }

  private define(definition: Definition, value: Value, state: State): State {
    this.facts.values.set(definition, value);
    state[definition.target.id] = { value, definitions: [definition], outlived: [] };
    return state;
  }

  private loop({ label, test, body, update }: Loop, entry: State): State | undefined {
    // Jumps out of enclosing blocks count only from the last pass, which is the most precise.
    const outerExits = new Map(this.exits);
    const pass = (head: State): [State | undefined, State | undefined] => {
      this.exits.clear();
      for (const [outer, state] of outerExits) this.exits.set(outer, state);
      const [yes, no] = test ? this.evaluator.outcomes(test, head) : [head, undefined];
      const again = this.block(update, this.block(body, yes));
      return [again, joinStates(no, this.takeExit(label))];
    };

    for (let head = entry; ;) {
      const [again, exit] = pass(head);
      const widened = known(joinStates(head, again, true));
      if (widened.some((binding, id) => binding !== head[id])) head = widened;
      // One more pass takes back what widening overshot, such as a counter's bound.
      else return head === entry ? exit : pass(known(joinStates(entry, again)))[1];
    }
  }

  private allocate(statement: Allocate, state: State): State {
    const shape = statement.shape.map((expression) => {
      const length = this.evaluator.scalar(expression, state);
      const point = length.types === NUMBER ? pointOf(length) : undefined;
      return point ?? refuse(expression.at, "the length of a local array must be the same for every thread");
    });
    const count = shape.reduce((x, y) => x * y);
    if (count < 1 || count > MAX_LOCAL_ELEMENTS) {
      refuse(statement.at, `a local array has from 1 to ${MAX_LOCAL_ELEMENTS} elements, not ${count}`);
    }
    const element = statement.type === "Array" ? ZERO : TYPED_ELEMENTS[statement.type];
    const array = this.facts.localArrays.get(statement) ?? {
      kind: "local",
      statement,
      shape,
      element,
      written: false,
      holders: new Set(),
    };
    this.facts.localArrays.set(statement, array);
    if (array.shape[0] !== shape[0]) refuse(statement.at, "the length of a local array must not change");
    this.put(
      statement,
      [array],
      statement.values.map((value) => this.evaluator.scalar(value, state)),
    );

    state.forEach((binding, id) => {
      if (binding?.value.kind !== "view" || !binding.value.arrays.includes(array)) return;
      if (!binding.outlived.includes(array)) state[id] = { ...binding, outlived: [...binding.outlived, array] };
    });
    return this.define(statement, { kind: "view", arrays: [array], indices: [], optional: false }, state);
  }

  private store(statement: Store, state: State): void {
    const { at } = statement.array;
    const { arrays, indices } = this.evaluator.subscript(statement.array, statement.index, state);
    const locals = arrays.map((array) =>
      array.kind === "local" ? array : refuse(at, "arguments and constants are read-only on a device"),
    );
    if (indices.length < arrays[0].shape.length) refuse(at, "a whole row cannot be replaced on a device");
    for (const array of locals) array.written = true;
    this.put(statement, locals, [this.evaluator.scalar(statement.value, state)]);
  }

  private put(statement: Allocate | Store, targets: readonly LocalArray[], values: readonly Scalar[]): void {
    const arrays = targets.filter((array) => array.statement.type === "Array");
    const value = values.reduce(join, ZERO);
    this.stored.set(statement, { arrays, value });
    // Fractions need no range, and passing them on at once saves a round for each array in a chain.
    if (!value.whole) for (const array of arrays) array.element = join(array.element, REAL);
  }

  private result(expression: Expression, state: State): void {
    const value = this.evaluator.usable(expression, state);
    for (const lanes of value.kind === "view" ? this.evaluator.lengths(expression) : [0]) {
      if (
        value.kind === "view" &&
        (value.arrays[0].shape.length > value.indices.length + 1 || lanes < 2 || lanes > 4)
      ) {
        refuse(expression.at, "a kernel returns a number or an array of 2 to 4 numbers");
      }
      if ((this.facts.lanes ??= lanes) !== lanes) refuse(expression.at, "every result must have the same length");
    }
  }
}
