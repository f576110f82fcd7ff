/** What a variable can hold at one point of the kernel, and how paths through it are merged. */

import type { Allocate, Assign, Variable } from "../ir";
import { covers, INT32, join, type Scalar, UNDEFINED, widen } from "./numbers";

/** The C type of an array's elements on the device. */
export type ElementType = "char" | "uchar" | "short" | "ushort" | "int" | "uint" | "float" | "double";

/** An array from the host. */
export interface InputArray {
  readonly kind: "input";
  /** Outermost first. */
  readonly shape: readonly number[];
  /** Some rows are shorter than `shape` says, and are padded with zeros. */
  readonly ragged: boolean;
  readonly type: ElementType;
  readonly element: Scalar;
}

/** All the arrays that one statement makes. */
export interface LocalArray {
  readonly kind: "local";
  readonly statement: Allocate;
  readonly shape: readonly number[];
  element: Scalar;
  written: boolean;
  /** Variables that go on using an older array after the statement has run again. */
  readonly holders: Set<Definition>;
}

export type KernelArray = InputArray | LocalArray;

/** One of `arrays`, or the row of it that `indices` lead to. All of them have the same rank. */
export interface View {
  readonly kind: "view";
  readonly arrays: readonly KernelArray[];
  readonly indices: readonly Scalar[];
  /** May be `undefined` instead, which reads as zeros. */
  readonly optional: boolean;
}

/** Something that no C type holds. It is an error only if it is used. */
export interface Unusable {
  readonly kind: "unusable";
  readonly reason: string;
}

export type Value = Scalar | View | Unusable;
export type Definition = Assign | Allocate;

export interface Binding {
  readonly value: Value;
  /** The statements that may have set the variable last. */
  readonly definitions: readonly Definition[];
  /** Local arrays, perhaps held by the variable, that have been made anew since it was set. */
  readonly outlived: readonly LocalArray[];
}

/** Bindings by variable id. A variable that some path has not set has none. */
export type State = (Binding | undefined)[];

export function rebind(state: State, { id }: Variable, value: Value): void {
  const binding = state[id];
  if (binding) state[id] = { ...binding, value };
}

function union<T>(a: readonly T[], b: readonly T[]): readonly T[] {
  const added = a === b ? [] : b.filter((each) => !a.includes(each));
  return added.length > 0 ? [...a, ...added] : a;
}

/** Gives `a` itself if `b` adds nothing to it. */
export function joinValues(a: Value, b: Value, widening = false): Value {
  if (a.kind === "unusable") return a;
  if (b.kind === "unusable") return b;
  if (a.kind === "scalar" && b.kind === "scalar") return widening ? widen(a, b) : join(a, b);
  if (a.kind === "view" && b.kind === "view") return joinViews(a, b, widening);
  if (a.kind === "view" && b.kind === "scalar" && b.types === UNDEFINED) {
    return a.optional ? a : { ...a, optional: true };
  }
  if (b.kind === "view" && a.kind === "scalar" && a.types === UNDEFINED) return { ...b, optional: true };
  return { kind: "unusable", reason: "this is an array on some paths and a number on others" };
}

function joinViews(a: View, b: View, widening: boolean): Value {
  if (a.indices.length !== b.indices.length || a.arrays[0].shape.length !== b.arrays[0].shape.length) {
    return { kind: "unusable", reason: "this comes from arrays with different numbers of dimensions" };
  }
  const arrays = union(a.arrays, b.arrays);
  const indices = a.indices.map((index, depth) =>
    widening && !covers(index, b.indices[depth]) ? INT32 : join(index, b.indices[depth]),
  );
  const optional = a.optional || b.optional;
  const same = arrays === a.arrays && optional === a.optional && indices.every((x, depth) => x === a.indices[depth]);
  return same ? a : { kind: "view", arrays, indices, optional };
}

/** Merges two paths; `undefined` is a path that is never taken. Bindings that do not grow are kept. */
export function joinStates(a: State | undefined, b: State | undefined, widening = false): State | undefined {
  if (!a || !b) return a ?? b;
  return a.map((first, id) => {
    const second = b[id];
    if (!first || !second) return undefined;
    if (first === second) return first;
    const value = joinValues(first.value, second.value, widening);
    const definitions = union(first.definitions, second.definitions);
    const outlived = union(first.outlived, second.outlived);
    const same = value === first.value && definitions === first.definitions && outlived === first.outlived;
    return same ? first : { value, definitions, outlived };
  });
}
