/** What a variable can hold at one point of the kernel, and how paths through it are merged. */

import type { Allocate, Assign, Variable } from "../ir";
import { covers, INT32, join, type Scalar, UNDEFINED, widen, ZERO } from "./numbers";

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
  /** Each element is a byte that stands for a number from 0 to 1. */
  readonly isPicture?: boolean;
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

/** One of `arrays`, or the row of it that `indices` lead to. */
export interface View {
  readonly kind: "view";
  readonly arrays: readonly KernelArray[];
  /** An array of fewer dimensions than the others takes only the last of these. */
  readonly indices: readonly Scalar[];
  /** The dimensions that are left. */
  readonly rank: number;
  /** May be `undefined` instead, which reads as zeros. */
  readonly optional: boolean;
  /** Its parts of up to this rank are copies on a device and shared in JavaScript, so they may not change. */
  readonly shared: number;
  /** Some row may be the copy of a stray one, whose length is zero in JavaScript. */
  readonly padded: boolean;
}

export function viewOf(array: KernelArray): View {
  return {
    kind: "view",
    arrays: [array],
    indices: [],
    rank: array.shape.length,
    optional: false,
    shared: 0,
    padded: false,
  };
}

/** Those of a view's subscripts that apply to one of its arrays. */
export function subscriptsFor<T>(array: KernelArray, subscripts: readonly T[], rank: number): readonly T[] {
  return subscripts.slice(subscripts.length - (array.shape.length - rank));
}

/** Whether the view may be a stray row, or `undefined`. */
export function mayBeEmpty({ arrays, indices, rank, optional }: View): boolean {
  const mayStray = (array: KernelArray): boolean =>
    subscriptsFor(array, indices, rank).some(({ lo, hi }, depth) => lo < 0 || hi >= array.shape[depth]);
  return optional || arrays.some(mayStray);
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

/** Changes each variable that may hold one of `arrays`, or a row of one. */
export function rebindViews(state: State, arrays: readonly KernelArray[], change: (view: View) => Value): void {
  state.forEach((binding, id) => {
    if (binding?.value.kind !== "view" || !binding.value.arrays.some((array) => arrays.includes(array))) return;
    state[id] = { ...binding, value: change(binding.value) };
  });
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
  if (a.rank !== b.rank)
    return { kind: "unusable", reason: "this has different numbers of dimensions on different paths" };
  const arrays = union(a.arrays, b.arrays);
  const length = Math.max(a.indices.length, b.indices.length);
  const indices = Array.from({ length }, (_, depth) => {
    const [first = ZERO, second = ZERO] = [a, b].map((view) => view.indices[depth - length + view.indices.length]);
    return widening && !covers(first, second) ? INT32 : join(first, second);
  });
  const flags = {
    optional: a.optional || b.optional,
    shared: Math.max(a.shared, b.shared),
    padded: a.padded || b.padded,
  };
  const hasSameFlags = flags.optional === a.optional && flags.shared === a.shared && flags.padded === a.padded;
  const same = arrays === a.arrays && hasSameFlags && indices.every((x, depth) => x === a.indices[depth]);
  return same ? a : { ...a, arrays, indices, ...flags };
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
