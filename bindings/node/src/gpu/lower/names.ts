/** What names and property paths stand for: variables, functions, `this.*` and `Math.*`. */

import type * as ES from "estree";
import { TranslationError } from "../errors";
import type { Axis, Expression, Variable } from "../ir";
import { bundledName, CHANNELS, type Declared, isFunction, keyName } from "../parse";
import type { Builder, Closure, Frame, Static } from "./builder";

export type Operand = Expression | Static;

const AXES = new Map<string, Axis>([
  ["x", 0],
  ["y", 1],
  ["z", 2],
]);

const THIS_MEMBERS = new Map<string, Static>([
  ["thread", { kind: "object", name: "thread" }],
  ["output", { kind: "object", name: "size" }],
  ["dimensions", { kind: "object", name: "size" }],
  ["constants", { kind: "object", name: "constants" }],
  ["color", { kind: "color" }],
]);

const GLOBAL_VALUES = new Map([
  ["undefined", undefined],
  ["NaN", NaN],
  ["Infinity", Infinity],
]);

export function isStatic(operand: Operand): operand is Static {
  return ["function", "object", "math", "color"].includes(operand.kind);
}

/** The call that a variable belongs to. The name of a top-level function belongs to none. */
function ownerOf(b: Builder, declared: Declared): Frame | undefined {
  let frame: Frame | undefined = b.frame;
  while (frame && frame.closure.node !== declared.scope.variableScope.block) frame = frame.closure.outer;
  return frame;
}

/** How many statements give the variable a value. A parameter's argument is not counted. */
function writeCount({ references }: Declared): number {
  return new Set(references.filter((each) => each.isWrite()).map((each) => each.identifier)).size;
}

export function variableFor(b: Builder, declared: Declared): Variable {
  const { variables } = ownerOf(b, declared) ?? b.frame;
  const variable = variables.get(declared) ?? b.variable(declared.name);
  variables.set(declared, variable);
  return variable;
}

/** Gives a name its value. A static value needs a name that is never given another. */
export function bindName(b: Builder, id: ES.Identifier, value: Operand): void {
  const declared = b.parsed.declared(id);
  if (!declared) b.refuse(id, `\`${id.name}\` is not declared in this function`);
  const [def] = declared.defs;
  if (!def || def.type === "FunctionName") b.refuse(id, `\`${id.name}\` cannot be assigned to`);
  const declares = declared.identifiers.includes(id);
  if (def.type === "Variable" && def.parent.kind === "const" && !declares) {
    b.refuse(id, `\`${id.name}\` is a constant`);
  }
  if (!isStatic(value)) return b.assign(variableFor(b, declared), value);

  if (writeCount(declared) > (def.type === "Parameter" ? 0 : 1)) {
    b.refuse(id, `\`${id.name}\` holds a function or object, so it can only be assigned once`);
  }
  (ownerOf(b, declared) ?? b.frame).statics.set(declared, value);
}

export function lookUp(b: Builder, id: ES.Identifier): Operand {
  const declared = b.parsed.declared(id);
  if (!declared) return lookUpFree(b, id);
  if (declared.defs.length === 0) b.refuse(id, "`arguments` is not supported: name the parameters");

  const outer = ownerOf(b, declared);
  const node = declared.defs.findLast((def) => def.type === "FunctionName")?.node;
  if (node && isFunction(node)) return { kind: "function", parsed: b.parsed, node, outer };
  return outer?.statics.get(declared) ?? b.read(variableFor(b, declared));
}

function lookUpFree(b: Builder, id: ES.Identifier): Operand {
  const { name } = id;
  if (GLOBAL_VALUES.has(name)) return b.constant(GLOBAL_VALUES.get(name));
  if (name === "Math") return { kind: "object", name };
  const added = addedFunction(b, name);
  if (added) return added;
  if (b.source.constantNames.has(name)) return b.input({ kind: "constant", name });
  return b.refuse(
    id,
    `\`${name}\` is not visible on a device: pass it as an argument or a constant, or use addFunction`,
  );
}

function addedFunction(b: Builder, name: string): Closure | undefined {
  const parsed = b.source.functions.get(name)?.parsed;
  if (parsed instanceof TranslationError) throw parsed;
  const output = b.source.mapped.indexOf(name) + 1 || undefined;
  return parsed && { kind: "function", parsed, node: parsed.node, outer: undefined, output };
}

/** `Number.EPSILON`, or an added function named through its module. */
export function lookUpQualified(b: Builder, node: ES.MemberExpression): Operand | undefined {
  const bundled = bundledName(node, b.parsed, b.source);
  if (bundled !== undefined) return addedFunction(b, bundled);
  if (globalName(b, node.object) !== "Number") return undefined;
  const value = ownProperty(Number, keyName(node.property, node.computed) ?? "");
  return typeof value === "number" ? b.constant(value) : undefined;
}

/** The name in `node`, if it is one that neither the function nor its host declares. */
export function globalName(b: Builder, node: ES.Node): string | undefined {
  if (node.type !== "Identifier" || b.parsed.declared(node)) return undefined;
  return b.source.functions.has(node.name) ? undefined : node.name;
}

function ownProperty(object: object, name: string): unknown {
  return Object.getOwnPropertyDescriptor(object, name)?.value;
}

/** `object.name`; `node` is where a fault is reported. */
export function property(b: Builder, object: Operand, name: string, node: ES.Node): Operand {
  if (!isStatic(object)) {
    if (name === "length") return b.expression({ kind: "length", array: object });
    if (CHANNELS.includes(name)) return b.index(object, b.constant(CHANNELS.indexOf(name)));
    return b.refuse(node, `\`.${name}\` is not supported: arrays have only subscripts, \`length\`, and r, g, b and a`);
  }
  if (object.kind !== "object") return b.refuse(node, "a function has no properties on a device");
  switch (object.name) {
    case "this":
      return (
        THIS_MEMBERS.get(name) ??
        b.refuse(node, `\`this.${name}\` is not supported: there are thread, output, dimensions, constants and color`)
      );
    case "thread":
    case "size": {
      const axis = AXES.get(name) ?? b.refuse(node, `there is no axis \`${name}\`, only x, y and z`);
      return object.name === "thread" ? b.read(b.thread[axis]) : b.expression({ kind: "size", axis });
    }
    case "constants":
      if (!b.source.constantNames.has(name)) b.refuse(node, `there is no constant \`${name}\``);
      return b.input({ kind: "constant", name });
    case "Math": {
      const value = ownProperty(Math, name);
      return typeof value === "number" ? b.constant(value) : { kind: "math", name };
    }
  }
}
