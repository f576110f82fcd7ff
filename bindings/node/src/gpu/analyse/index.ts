/**
 * Finds the type and range of every value, by running the kernel on ranges instead of numbers.
 *
 * Loops are run until nothing grows. Each pass overwrites the facts of the one before, and the last
 * pass over any node starts from a state that covers every real one. The elements of a local array
 * have one range for the whole kernel, so all of it is run again until those are settled too.
 */

import { known } from "../errors";
import { type Expression, type Label, type Loop, type Program, refuse, type Statement } from "../ir";
import { Evaluator } from "./evaluate";
import { Facts, type Signature } from "./facts";
import { Locals } from "./locals";
import { type Definition, joinStates, type State, type Value } from "./values";

/** Passes multiply with the nesting of loops. This is about a second's work. */
const MAX_STEPS = 1_000_000;

export function analyse(program: Program, signature: Signature): Facts {
  return new Analysis(program, signature).run();
}

class Analysis {
  private readonly facts = new Facts();
  private readonly evaluator: Evaluator;
  private readonly locals: Locals;
  /** The states that have jumped to the end of each open block or loop. */
  private readonly exits = new Map<Label, State | undefined>();
  private steps = 0;

  constructor(
    private readonly program: Program,
    signature: Signature,
  ) {
    this.evaluator = new Evaluator(this.facts, signature);
    this.locals = new Locals(this.facts, this.evaluator);
  }

  run(): Facts {
    do this.block(this.program.body, new Array(this.program.variableCount).fill(undefined));
    while (this.locals.grow());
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
        this.define(statement, this.locals.allocate(statement, state), state);
        return this.locals.share(statement.values, state, known(this.facts.localArrays.get(statement)));
      case "store":
        return this.locals.store(statement, state);
      case "output":
        if (statement.value) this.output(statement.output, statement.value, state);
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
      case "return":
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

  private output(output: number, expression: Expression, state: State): void {
    const value = this.evaluator.usable(expression, state);
    for (const [lanes] of value.kind === "view" ? this.evaluator.shapes(expression, 1) : [[0]]) {
      if (value.kind === "view" && (value.rank > 1 || lanes < 2 || lanes > 4)) {
        refuse(expression.at, "a kernel returns a number or an array of 2 to 4 numbers");
      }
      if ((this.facts.lanes[output] ??= lanes) !== lanes)
        refuse(expression.at, "every result must have the same length");
    }
  }
}
