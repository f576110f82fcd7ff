/**
 * Writes an analysed kernel as OpenCL C 1.1.
 *
 * Sizes and arguments are parameters. Their values decide which types and tests the text has, but do
 * not appear in it, so most calls share one program. The text is not trusted for safety: it goes
 * through the validator and the rewriter like any other.
 */

import type { Facts, Signature } from "../analyse/facts";
import type { Definition } from "../analyse/values";
import { AXES, type Program } from "../ir";
import type { Uses } from "../uses";
import { indent } from "./code";
import { Statements } from "./statements";
import { type Parameter, type Precision, Unit, webValues } from "./unit";

export type { Parameter, Precision };

export const ENTRY_POINT = "run";

export interface Translation {
  readonly source: string;
  readonly parameters: readonly Parameter[];
  /** For each output, the length of its arrays, or 0 for numbers. */
  readonly lanes: readonly number[];
}

export function emit(
  program: Program,
  uses: Uses,
  signature: Signature,
  facts: Facts,
  precision: Precision,
): Translation {
  const webs = webValues(facts);
  const signedWebs = new Set<Definition>();
  // Writing a use can show that a variable, already written as an integer, must keep its -0.
  for (;;) {
    const before = signedWebs.size;
    const translation = write(new Unit(program, uses, signature, facts, precision, webs, signedWebs));
    if (signedWebs.size === before) return translation;
  }
}

function write(unit: Unit): Translation {
  const { precision, program, signature } = unit;
  const lanes = Array.from({ length: program.outputCount }, (_, output) => unit.lanes(output));
  const rank = signature.output.length;
  // The range is padded to whole groups, whose size is fixed so that the driver builds only once.
  const outside = AXES.slice(0, rank).map((axis) => `(int)get_global_id(${axis}) >= ${unit.size(axis)}`);
  const position = flatPosition(unit, rank);
  const body = new Statements(unit).block(program.body);
  const parameters = [...unit.parameters.values()];
  const lines = [
    ...(precision.wide === "double" ? ["#pragma OPENCL EXTENSION cl_khr_fp64 : enable"] : []),
    ...(precision.real === "double" || unit.forbidsContraction ? ["#pragma OPENCL FP_CONTRACT OFF"] : []),
    ...unit.globals.values(),
    `kernel void ${ENTRY_POINT}(${parameters.map(({ declaration }) => declaration).join(", ")}) {`,
    ...indent([
      `if (${outside.join(" || ")}) return;`,
      `const int position = ${position};`,
      ...unit.declarations,
      ...body,
    ]),
    "}\n",
  ];
  return {
    source: lines.join("\n"),
    parameters: parameters.map(({ parameter }) => parameter),
    lanes,
  };
}

function flatPosition(unit: Unit, rank: number): string {
  const [x, y, z] = AXES.map((axis) => `(int)get_global_id(${axis})`);
  if (rank === 1) return x;
  return `${rank === 2 ? y : `(${z} * ${unit.size(1)} + ${y})`} * ${unit.size(0)} + ${x}`;
}
