/**
 * Local arrays: their shapes, and the range of their elements.
 *
 * A row that is put into an array is copied, where JavaScript would share it. What could tell the
 * two apart is refused.
 */

import { product } from "../arrays";
import { type Allocate, type ArrayType, type Expression, refuse, type Store } from "../ir";
import type { Evaluator } from "./evaluate";
import type { Facts } from "./facts";
import { covers, INT32, integer, join, NUMBER, pointOf, REAL, type Scalar, UINT32, widen, ZERO } from "./numbers";
import { type LocalArray, mayBeEmpty, rebindViews, type State, type View, viewOf } from "./values";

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

export class Locals {
  /** What each statement last put into plain local arrays. */
  private readonly stored = new Map<Allocate | Store, { arrays: readonly LocalArray[]; value: Scalar }>();
  /** The range that each array had before this pass over the kernel, and how often it has grown. */
  private readonly history = new Map<LocalArray, { element: Scalar; rounds: number }>();

  constructor(
    private readonly facts: Facts,
    private readonly evaluator: Evaluator,
  ) {}

  /** Ends a pass over the kernel, and says whether the range of any array has grown in it. */
  grow(): boolean {
    for (const { arrays, value } of this.stored.values()) {
      for (const array of arrays) array.element = join(array.element, value);
    }
    let hasGrown = false;
    for (const array of this.facts.localArrays.values()) {
      const { element, rounds } = this.history.get(array) ?? { element: ZERO, rounds: 0 };
      if (covers(element, array.element)) continue;
      hasGrown = true;
      if (rounds >= EXACT_ROUNDS) array.element = widen(element, array.element);
      this.history.set(array, { element: array.element, rounds: rounds + 1 });
    }
    return hasGrown;
  }

  allocate(statement: Allocate, state: State): View {
    const { type, values, at } = statement;
    const lengths = statement.shape.map((expression) => {
      const length = this.evaluator.scalar(expression, state);
      const point = length.types === NUMBER ? pointOf(length) : undefined;
      return point ?? refuse(expression.at, "the length of a local array must be the same for every thread");
    });
    const shape = [...lengths, ...this.commonShape(values, state)];
    if (type !== "Array" && shape.length > 1) refuse(at, "a typed array has no rows");
    const count = product(shape);
    if (count < 1 || count > MAX_LOCAL_ELEMENTS) {
      refuse(at, `a local array has from 1 to ${MAX_LOCAL_ELEMENTS} elements, not ${count}`);
    }
    const element = type === "Array" ? ZERO : TYPED_ELEMENTS[type];
    const array = this.facts.localArrays.get(statement) ?? {
      kind: "local",
      statement,
      shape,
      element,
      written: false,
      holders: new Set(),
    };
    this.facts.localArrays.set(statement, array);
    if (String(array.shape) !== String(shape)) refuse(at, "the length of a local array must not change");

    state.forEach((binding, id) => {
      if (binding?.value.kind !== "view" || !binding.value.arrays.includes(array)) return;
      if (!binding.outlived.includes(array)) state[id] = { ...binding, outlived: [...binding.outlived, array] };
    });
    // Rows are read while the new array is filled, and may be those of the old.
    this.put(statement, [array], values, state);
    return viewOf(array);
  }

  store(statement: Store, state: State): State {
    const {
      array: { at },
      value,
      isNewRow,
    } = statement;
    const { arrays, rank, shared } = this.evaluator.subscript(statement.array, statement.index, state);
    const locals = arrays.map((array) =>
      array.kind === "local" ? array : refuse(at, "arguments and constants are read-only on a device"),
    );
    if (rank < shared) refuse(at, "this row is held in two places, and a device has a copy for each");
    const shape = this.commonShape([value], state);
    if (locals.some((array) => String(array.shape.slice(array.shape.length - rank)) !== String(shape))) {
      refuse(
        value.at,
        rank > 0 ? "a row can only be replaced by one of its shape" : "this is an array, where a number is needed",
      );
    }
    for (const array of locals) array.written = true;
    this.put(statement, locals, [value], state);
    if (rank === 0) return state;

    if (!isNewRow || this.facts.view(value).shared > 0) this.share([value], state, ...locals);
    const reason = "the row that this holds may have been replaced, and a device has not kept it";
    rebindViews(state, locals, (view) => (view.rank <= rank ? { kind: "unusable", reason } : view));
    return state;
  }

  /** Notes that those of `values` that are rows have been copied into `targets`. */
  share(values: readonly Expression[], state: State, ...targets: LocalArray[]): State {
    const rows = values.map((value) => this.facts.value(value)).filter((value) => value.kind === "view");
    if (rows.length === 0) return state;
    const padded = rows.some((row) => row.padded || mayBeEmpty(row));
    const shared = (view: View): View => ({ ...view, shared: Math.max(view.shared, rows[0].rank) });
    rebindViews(
      state,
      rows.flatMap(({ arrays }) => arrays),
      shared,
    );
    rebindViews(state, targets, (view) => ({ ...shared(view), padded: view.padded || padded }));
    return state;
  }

  /** The shape that all of `values` have, which is empty for numbers. */
  private commonShape(values: readonly Expression[], state: State): readonly number[] {
    let common: readonly number[] | undefined;
    for (const expression of values) {
      const value = this.evaluator.usable(expression, state);
      for (const shape of value.kind === "view" ? this.evaluator.shapes(expression, value.rank) : [[]]) {
        if (String((common ??= shape)) !== String(shape))
          refuse(expression.at, "the rows of a local array must have one length");
      }
    }
    return common ?? [];
  }

  private put(
    statement: Allocate | Store,
    targets: readonly LocalArray[],
    values: readonly Expression[],
    state: State,
  ): void {
    const arrays = targets.filter((array) => array.statement.type === "Array");
    const value = values
      .map((expression) => this.evaluator.usable(expression, state))
      .flatMap((each) => (each.kind === "view" ? each.arrays.map(({ element }) => element) : each))
      .reduce(join, ZERO);
    this.stored.set(statement, { arrays, value });
    // Fractions need no range, and passing them on at once saves a round for each array in a chain.
    if (!value.whole) for (const array of arrays) array.element = join(array.element, REAL);
  }
}
