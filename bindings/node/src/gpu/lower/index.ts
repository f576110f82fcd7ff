/** JavaScript to the intermediate form. What can be refused without knowing types is refused here. */

import { TranslationError } from "../errors";
import { AXES, type Program } from "../ir";
import type { KernelSource } from "../parse";
import { Builder, newFrame } from "./builder";
import { lowerFunctionBody } from "./calls";

export function lower(source: KernelSource): Program {
  const { parsed } = source.kernel;
  if (parsed instanceof TranslationError) throw parsed;
  const { node } = parsed;
  const { graphical } = source;
  const outputCount = 1 + source.mapped.length;
  const b = new Builder(source, newFrame({ kind: "function", parsed, node, outer: undefined }));
  const args = node.params.map((param, position) => {
    const id = param.type === "AssignmentPattern" ? param.left : param;
    const name = id.type === "Identifier" ? id.name : `argument${position}`;
    return b.within(param, () => b.input({ kind: "argument", name, position }));
  });
  const [body] = b.capture(() => {
    for (const axis of AXES) b.assign(b.thread[axis], b.expression({ kind: "thread", axis }));
    for (let output = graphical ? 0 : 1; output < outputCount; output++)
      b.emit({ kind: "output", output, value: undefined });
    lowerFunctionBody(b, args);
  });
  return { body, inputs: b.inputs, variableCount: b.variableCount, outputCount, graphical, at: { parsed, node } };
}
