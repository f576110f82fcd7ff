/** Writes statements. C's `break` leaves one construct, so a longer jump sets a flag as it goes. */

import type { Assign, If, Label, Loop, Output, Statement } from "../ir";
import { bare, indent } from "./code";
import { Scalars } from "./scalars";
import type { Unit } from "./unit";

/** A loop, or a `do {} while (0)`, that is being written. */
interface Construct {
  readonly label: Label;
  /** Set to leave this construct from inside another. */
  flag?: string;
  /** The flags of the jumps that leave this construct and go further. */
  readonly passing: Set<string>;
}

export class Statements {
  private readonly scalars: Scalars;
  private readonly open: Construct[] = [];

  constructor(private readonly unit: Unit) {
    this.scalars = new Scalars(unit);
  }

  block(statements: readonly Statement[]): string[] {
    return statements.flatMap((each) => (this.unit.facts.reached.has(each) ? this.statement(each) : []));
  }

  private statement(statement: Statement): string[] {
    switch (statement.kind) {
      case "assign":
        return this.assign(statement);
      case "allocate": {
        const target = this.unit.variable(statement);
        return target?.kind === "view" ? this.scalars.arrays.allocate(statement, target) : [];
      }
      case "store":
        return this.scalars.arrays.store(statement);
      case "if":
        return this.branch(statement);
      case "loop":
        return this.construct(statement.label, () => this.loop(statement));
      case "block":
        return this.construct(statement.label, () => ["do {", ...indent(this.block(statement.body)), "} while (0);"]);
      case "break":
        return this.jump(statement.label);
      case "output":
        return this.output(statement);
      case "return":
        return ["return;"];
    }
  }

  private assign(statement: Assign): string[] {
    const target = this.unit.variable(statement);
    if (!target) return [];
    if (target.kind === "view") return this.scalars.arrays.assign(target, statement.value);
    return [`${target.name} = ${bare(this.scalars.number(statement.value, target.type, true))};`];
  }

  private branch({ test, then, otherwise }: If): string[] {
    const head = `if (${bare(this.scalars.truth(test))}) {`;
    const [yes, no] = [this.block(then), this.block(otherwise)];
    if (no.length === 0) return [head, ...indent(yes), "}"];
    const isChain = otherwise.length === 1 && otherwise[0].kind === "if";
    return [
      head,
      ...indent(yes),
      ...(isChain ? [`} else ${no[0]}`, ...no.slice(1)] : ["} else {", ...indent(no), "}"]),
    ];
  }

  private loop({ test, body, update }: Loop): string[] {
    const condition = test ? bare(this.scalars.truth(test)) : "";
    const [inside, steps] = [this.block(body), this.block(update)];
    const fitsHeader = update.every(({ kind }) => kind === "assign");
    const header = fitsHeader ? steps.map((line) => line.slice(0, -1)).join(", ") : "";
    return [`for (; ${condition}; ${header}) {`, ...indent(fitsHeader ? inside : [...inside, ...steps]), "}"];
  }

  private construct(label: Label, write: () => string[]): string[] {
    const construct: Construct = { label, passing: new Set() };
    this.open.push(construct);
    const lines = write();
    this.open.pop();
    const { flag, passing } = construct;
    return [...(flag ? [`${flag} = 0;`] : []), ...lines, ...[...passing].map((each) => `if (${each}) break;`)];
  }

  private jump(label: Label): string[] {
    const [target, ...crossed] = this.open.slice(this.open.findIndex((each) => each.label === label));
    if (crossed.length === 0) return ["break;"];
    const flag = (target.flag ??= this.unit.declare("int", "leave"));
    for (const construct of crossed) construct.passing.add(flag);
    return [`${flag} = 1;`, "break;"];
  }

  private output({ output, value }: Output): string[] {
    const { unit, scalars } = this;
    const [result, lanes, { real }] = [unit.result(output), unit.lanes(output), unit.precision];
    if (!lanes) return [`${result}[position] = ${value ? bare(scalars.number(value, real, true)) : "0"};`];
    return Array.from({ length: lanes }, (_, lane) => {
      const number = value && scalars.arrays.read(value, lane, real);
      const element = number && unit.isPicture(output) ? unit.library("to_channel", real, number) : number;
      return `${result}[position * ${lanes} + ${lane}] = ${bare(element ?? "0")};`;
    });
  }
}
