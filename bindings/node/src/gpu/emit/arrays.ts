/**
 * Writes reads and writes of arrays, without pointers.
 *
 * Each subscript is tested against its own dimension, so that a stray column does not reach the next
 * row; a test is left out where the subscript's range settles it. A variable that can hold one of
 * several arrays is a number that selects among them.
 */

import { asSubscript, exactly, integer, type Scalar } from "../analyse/numbers";
import { type KernelArray, type LocalArray, subscriptsFor } from "../analyse/values";
import { known } from "../errors";
import type { Allocate, ArrayType, Expression, Store } from "../ir";
import { bare, type Code, convert, indent, infix, literal, type NumberType } from "./code";
import type { Scalars } from "./scalars";
import { isTable, type Unit, type ViewVariable } from "./unit";

/** A C array. */
interface Storage {
  readonly array: KernelArray;
  readonly id: number;
  readonly name: string;
  readonly type: Code["type"];
}

interface Subscript {
  readonly text: string;
  readonly range: Scalar;
}

/** An array or a row of one, as C expressions. */
interface Place {
  readonly candidates: readonly Storage[];
  /** Undefined if it is always the first candidate. */
  readonly selector: string | undefined;
  readonly subscripts: readonly Subscript[];
  /** The dimensions that are left. */
  readonly rank: number;
}

/** One way for an access to go: `element` is the C lvalue, valid if all `tests` hold. */
interface Route {
  readonly storage: Storage;
  readonly tests: readonly string[];
  readonly element: string;
}

const INTEGER_ELEMENTS: Partial<Record<ArrayType, Code["type"]>> = {
  Int8Array: "char",
  Uint8Array: "uchar",
  Int16Array: "short",
  Uint16Array: "ushort",
  Int32Array: "int",
  Uint32Array: "uint",
};

/** Text that is cheap to repeat: no load, call or assignment. */
const REPEATABLE = /^(?!.*\w\()[\w ()+*-]{1,48}$/;

function within(place: Place, subscript: Subscript): Place {
  return { ...place, subscripts: [...place.subscripts, subscript], rank: place.rank - 1 };
}

function fixed(index: number): Subscript {
  return { text: String(index), range: exactly(index) };
}

export class Arrays {
  private readonly storage = new Map<KernelArray, Storage[]>();
  private storageCount = 0;

  constructor(
    private readonly unit: Unit,
    private readonly scalars: Scalars,
  ) {}

  /** `array[index]`, which is zero if it is stray. */
  read(array: Expression, index: Expression | number, type: NumberType): string {
    return this.load(this.subscripted(array, index), type);
  }

  length(array: Expression): string {
    const place = this.place(array);
    return this.choose(place, "int", ({ storage }) => this.extent(storage, storage.array.shape.length - place.rank));
  }

  store({ array, index, value }: Store): string[] {
    return this.put(this.subscripted(array, index), value);
  }

  private load(place: Place, type: NumberType): string {
    return this.choose(place, type, ({ storage, element }) =>
      storage.array.kind === "input" && storage.array.isPicture
        ? convert({ text: this.unit.library("from_channel", "float", element), type: "float" }, type)
        : convert({ text: element, type: storage.type }, type),
    );
  }

  /** Stores a number, or copies a row. */
  private put(target: Place, value: Expression): string[] {
    if (target.rank === 0) return this.write(target, (storage) => this.stored(storage, value));
    const copy = (to: Place, from: Place): string[] => {
      if (to.rank === 0) return this.write(to, ({ type }) => this.load(from, type as NumberType));
      const { shape } = to.candidates[0].array;
      const length = shape[shape.length - to.rank];
      const counter = { text: this.unit.name("i"), range: integer(0, length - 1) };
      const body = copy(within(to, counter), within(from, counter));
      return [`for (int ${counter.text} = 0; ${counter.text} < ${length}; ${counter.text}++) {`, ...indent(body), "}"];
    };
    return copy(target, this.place(value));
  }

  private write(place: Place, valueFor: (storage: Storage) => string): string[] {
    const [setup, routes] = this.routes(place);
    const writes = routes.map(({ storage, tests, element }) => {
      const write = `${element} = ${bare(valueFor(storage))};`;
      return tests.length > 0 ? `if (${tests.join(" && ")}) ${write}` : write;
    });
    return [...setup.map((each) => `${each};`), ...writes];
  }

  /** Makes `target` hold `value`, which is an array or `undefined`. */
  assign(target: ViewVariable, value: Expression): string[] {
    if (this.unit.facts.value(value).kind !== "view") return [`${known(target.selector)} = -1;`];
    const { candidates, selector, subscripts } = this.place(value);
    const names = [...target.indices];
    const texts = names.map((_, depth) => bare(subscripts[depth - names.length + subscripts.length]?.text ?? "0"));
    if (target.selector) {
      names.push(target.selector);
      texts.push(selector ?? String(candidates[0].id));
    }
    if (names.length === 1) return [`${names[0]} = ${texts[0]};`];
    // A subscript may itself read through the variable being assigned.
    const kept = texts.map(() => this.unit.declare("int", "t"));
    return [...kept.map((name, at) => `${name} = ${texts[at]};`), ...names.map((name, at) => `${name} = ${kept[at]};`)];
  }

  allocate(statement: Allocate, target: ViewVariable): string[] {
    const array = known(this.unit.facts.localArrays.get(statement));
    const copies = this.storageOf(array);
    // Take a copy that no variable in use still refers to.
    const holders = this.unit.holders(array).map((holder) => (this.unit.variable(holder) as ViewVariable).selector);
    const free = copies
      .map(({ id }) => String(id))
      .reduceRight((other, id) => `${holders.map((held) => `${held} != ${id}`).join(" && ")} ? ${id} : ${other}`);
    const lines = target.selector ? [`${target.selector} = ${free};`] : [];
    if (isTable(array)) return lines;
    return lines.concat(
      copies.flatMap((storage) => {
        const fill = this.fill(storage, array);
        return copies.length > 1 ? [`if (${target.selector} == ${storage.id}) {`, ...indent(fill), "}"] : fill;
      }),
    );
  }

  private fill(storage: Storage, { statement: { values, shape: lengths }, shape }: LocalArray): string[] {
    if (values.length === 0) return [`for (int i = 0; i < ${shape[0]}; i++) ${storage.name}[i] = 0;`];
    const whole: Place = { candidates: [storage], selector: undefined, subscripts: [], rank: shape.length };
    const places = shape
      .slice(0, lengths.length)
      .reduce(
        (rows, length) => rows.flatMap((row) => Array.from({ length }, (_, at) => within(row, fixed(at)))),
        [whole],
      );
    return values.flatMap((value, at) => this.put(places[at], value));
  }

  /** `value` as the element that JavaScript would store. */
  private stored({ array, type }: Storage, value: Expression): string {
    const isTypedInteger = array.kind === "local" && array.statement.type in INTEGER_ELEMENTS;
    return isTypedInteger
      ? convert({ text: this.scalars.int32(value), type: "int" }, type)
      : this.scalars.number(value, type as NumberType, true);
  }

  private storageOf(array: KernelArray): Storage[] {
    let copies = this.storage.get(array);
    if (!copies) {
      copies = Array.from({ length: this.unit.copies(array) }, () => this.declare(array, this.storageCount++));
      this.storage.set(array, copies);
    }
    return copies;
  }

  private declare(array: KernelArray, id: number): Storage {
    const { unit } = this;
    if (array.kind === "input") {
      const input = unit.signature.inputs.indexOf(array);
      const name = unit.parameter(`global const ${array.type} *`, unit.inputName(input), { kind: "buffer", input });
      return { array, id, name, type: array.type };
    }
    const { element, statement, shape } = array;
    const plain =
      statement.type === "Float32Array" ? "float" : unit.storageType(statement.target, element, element.negativeZero);
    const storage = { array, id, name: unit.name("array"), type: INTEGER_ELEMENTS[statement.type] ?? plain };
    const declaration = `${storage.type} ${storage.name}[${shape.reduce((x, y) => x * y)}]`;
    if (isTable(array)) {
      const values = statement.values.map((value) => bare(this.stored(storage, value)));
      unit.globals.set(storage.name, `constant ${declaration} = {${values.join(", ")}};`);
    } else unit.declarations.push(`${declaration};`);
    return storage;
  }

  private extent({ array, name }: Storage, depth: number): string {
    if (array.kind === "local") return String(array.shape[depth]);
    const input = this.unit.signature.inputs.indexOf(array);
    return this.unit.parameter("int", `${name}_${depth}`, { kind: "extent", input, depth });
  }

  private place(expression: Expression): Place {
    if (expression.kind === "index") return this.subscripted(expression.array, expression.index);
    const { arrays, indices, rank, optional } = this.unit.facts.view(expression);
    const candidates = arrays.flatMap((array) => this.storageOf(array));
    if (expression.kind !== "read") return { candidates, selector: undefined, subscripts: [], rank };
    const variable = this.unit.variable(this.unit.source(expression)) as ViewVariable;
    return {
      candidates,
      selector: optional || candidates.length > 1 ? variable.selector : undefined,
      subscripts: indices.map((range, depth) => ({ range, text: known(variable.indices.at(depth - indices.length)) })),
      rank,
    };
  }

  private subscripted(array: Expression, index: Expression | number): Place {
    const place = this.place(array);
    if (typeof index === "number") return within(place, fixed(index));
    return within(place, { text: this.scalars.subscript(index), range: asSubscript(this.unit.facts.scalar(index)) });
  }

  /** The assignments to make first, and the ways in which the access can succeed. */
  private routes({ candidates, selector, subscripts, rank }: Place): [string[], Route[]] {
    const setup: string[] = [];
    const [{ array: first }] = candidates;
    const kept = subscripts.map(({ text, range }, depth) => {
      const length = first.shape.at(depth - subscripts.length - rank) ?? 0;
      if ((candidates.length === 1 && range.lo >= 0 && range.hi < length) || REPEATABLE.test(text))
        return { text, range };
      const name = this.unit.declare("int", "i");
      setup.push(`${name} = ${bare(text)}`);
      return { text: name, range };
    });

    const routes = candidates.flatMap((storage) => {
      const { array } = storage;
      const own = subscriptsFor(array, kept, rank);
      // The validator refuses a constant subscript outside a declared array.
      if (array.kind === "local" && own.some(({ range }, depth) => range.hi < 0 || range.lo >= array.shape[depth]))
        return [];
      const tests = selector ? [`${selector} == ${storage.id}`] : [];
      own.forEach(({ text, range }, depth) => {
        if (range.lo < 0) tests.push(`${text} >= 0`);
        if (range.hi >= array.shape[depth]) tests.push(`${text} < ${this.extent(storage, depth)}`);
      });
      const offset = own.reduce(
        (outer, { text }, depth) =>
          depth === 0 ? text : infix(`${outer} * ${this.extent(storage, depth)}`, "+", text),
        "",
      );
      return { storage, tests, element: `${storage.name}[${bare(offset)}]` };
    });
    return [setup, routes];
  }

  private choose(place: Place, type: NumberType, valueOf: (route: Route) => string): string {
    const [setup, routes] = this.routes(place);
    const chosen = routes.reduceRight(
      (other, route) =>
        route.tests.length > 0 ? `(${route.tests.join(" && ")} ? ${valueOf(route)} : ${other})` : valueOf(route),
      literal(0, type),
    );
    return setup.length > 0 ? `(${setup.join(", ")}, ${chosen})` : chosen;
  }
}
