/**
 * Makes the function that JavaScript mode runs: the user's own, printed again from its tree with
 * stray reads giving zero, added functions in scope, and `this.thread` usable in any of them.
 *
 * This shares only the parser with the translator, so each mode is a check on the other.
 */

import { generate } from "astring";
import type * as ES from "estree";
import { TranslationError } from "../errors";
import {
  bundledName,
  CHANNELS,
  isFunction,
  type KernelSource,
  keyName,
  type ParsedFunction,
  type UserFunction,
} from "../parse";
import { Runtime } from "./runtime";

type Runnable = (...args: unknown[]) => unknown;

export interface Rebuilt {
  readonly kernel: Runnable;
  readonly runtime: Runtime;
  /** Some function needs its closure, so it runs as it was written. */
  readonly usesOriginals: boolean;
}

/** Any other free name may be a variable of the function's closure. */
const STANDARD_GLOBALS = new Set([
  "Array", "BigInt", "Boolean", "Date", "Error", "Float32Array", "Float64Array", "Infinity", "Int16Array",
  "Int32Array", "Int8Array", "JSON", "Map", "Math", "NaN", "Number", "Object", "RangeError", "Set", "String",
  "TypeError", "Uint16Array", "Uint32Array", "Uint8Array", "Uint8ClampedArray", "console", "isFinite", "isNaN",
  "parseFloat", "parseInt", "undefined",
]);

export function rebuild(source: KernelSource): Rebuilt {
  const runtime = new Runtime();
  const linked: string[] = [];
  let usesOriginals = false;

  const build = ({ original, parsed }: UserFunction, isMapped: boolean): Runnable => {
    if (!(parsed instanceof TranslationError)) {
      let mayCallMapped = source.mapped.length > 0 && !isMapped;
      const rewriter = new Rewriter(parsed, source, (name) => {
        mayCallMapped ||= source.mapped.includes(name);
        return linked.includes(name) ? linked.indexOf(name) : linked.push(name) - 1;
      });
      const text = generate(rewriter.node(parsed.node, "value"));
      if (!rewriter.outerName || !original)
        return new Function(rewriter.name, ...rewriter.temporaries, `return (${text});`)(runtime) as Runnable;
      // The original would call the user's own function, and its values would be lost.
      if (mayCallMapped) {
        const advice = "pass it as an argument or a constant, or use addFunction";
        throw parsed.error(
          rewriter.outerName,
          `\`${rewriter.outerName.name}\` is not visible in a kernel map: ${advice}`,
        );
      }
    }
    usesOriginals = true;
    return (original as Runnable).bind(runtime.context);
  };
  const kernel = build(source.kernel, false);
  // The list grows as functions are built.
  for (const name of linked) {
    const output = source.mapped.indexOf(name) + 1;
    const added = build(source.functions.get(name) as UserFunction, output > 0);
    const recorded: Runnable = (...args) => {
      const value = added(...args);
      runtime.outputs.put(output, value ?? NaN);
      return value;
    };
    runtime.functions.push(output > 0 ? recorded : added);
  }
  return { kernel, runtime, usesOriginals };
}

/**
 * A `reference` must stay a property access, as the callee of a call must. `context` is a value where
 * `this` means the kernel's, even in a nested function; elsewhere it may be a method's own.
 */
type Role = "value" | "target" | "reference" | "context";

const CONTEXT_MEMBERS = new Set(["thread", "output", "dimensions", "constants", "color"]);

const identifier = (name: string): ES.Identifier => ({ type: "Identifier", name });
const number = (value: number): ES.Literal => ({ type: "Literal", value });

function member(object: ES.Expression, key: string | number): ES.MemberExpression {
  const computed = typeof key === "number";
  return {
    type: "MemberExpression",
    object,
    property: computed ? number(key) : identifier(key),
    computed,
    optional: false,
  };
}

function orElse(left: ES.Expression, right: ES.Expression): ES.Expression {
  return { type: "LogicalExpression", operator: "??", left, right };
}

function isSubscript(node: ES.Node): node is ES.MemberExpression & { computed: true } {
  return node.type === "MemberExpression" && keyName(node.property, node.computed) === undefined && node.computed;
}

/** A name or a chain of named properties, which can be evaluated again. */
function isPath(node: ES.Node): boolean {
  if (node.type === "MemberExpression") return !node.computed && isPath(node.object);
  return node.type === "Identifier" || node.type === "ThisExpression";
}

/** `this.constants.a` is common, and need not pay for a look at its holder. */
function mayBeArray(node: ES.Expression | ES.Super): node is ES.Expression {
  const isConstants = node.type === "MemberExpression" && keyName(node.property, node.computed) === "constants";
  return node.type !== "Super" && !isConstants;
}

function roleOf(parent: ES.Node, key: string, parentRole: Role): Role {
  switch (`${parent.type}.${key}`) {
    case "AssignmentExpression.left":
    case "AssignmentPattern.left":
    case "UpdateExpression.argument":
    case "ForInStatement.left":
    case "ForOfStatement.left":
    case "ArrayPattern.elements":
    case "ObjectPattern.properties":
    case "RestElement.argument":
      return "target";
    case "Property.value":
      return parentRole;
    case "MemberExpression.object": {
      const { property, computed } = parent as ES.MemberExpression;
      return CONTEXT_MEMBERS.has(keyName(property, computed) ?? "") ? "context" : "value";
    }
    case "VariableDeclarator.init":
      return (parent as ES.VariableDeclarator).init?.type === "ThisExpression" ? "context" : "value";
    case "CallExpression.callee":
    case "ChainExpression.expression":
    case "TaggedTemplateExpression.tag":
      return "reference";
    case "UnaryExpression.argument":
      return (parent as ES.UnaryExpression).operator === "delete" ? "reference" : "value";
    default:
      return "value";
  }
}

class Rewriter {
  /** What the rebuilt text calls its `Runtime`. */
  readonly name: string = "$webcl";
  /** A name that may be of the function's closure. */
  outerName: ES.Identifier | undefined;
  /** Variables that the rebuilt text needs around it. */
  readonly temporaries: string[] = [];
  private functionDepth = 0;

  constructor(
    private readonly parsed: ParsedFunction,
    private readonly source: KernelSource,
    private readonly link: (name: string) => number,
  ) {
    while (parsed.text.includes(this.name)) this.name += "$";
  }

  /** Gives a changed copy. */
  node(node: ES.Node, role: Role): ES.Node {
    const bundled = bundledName(node, this.parsed, this.source);
    if (bundled !== undefined) return this.added(bundled);
    if (node.type === "Identifier") return this.parsed.free.has(node) ? this.freeName(node) : node;
    if (node.type === "ThisExpression" && role === "context") return this.runtime("context");
    if (isSubscript(node) && role !== "reference") return this.subscript(node, role);

    const copy = this.withChildren(node, role);
    switch (copy.type) {
      case "MemberExpression": {
        const name = keyName(copy.property, copy.computed) ?? "";
        if (CHANNELS.includes(name) && role !== "reference" && !copy.optional && mayBeArray(copy.object)) {
          return member(this.call("channel", copy.object, { type: "Literal", value: name }), "value");
        }
        return role === "value" && name === "length" ? orElse(copy, number(0)) : copy;
      }
      case "ArrayExpression":
        return copy.elements.length === 0 ? this.call("growing", copy) : copy;
      case "NewExpression": {
        const isArray = copy.callee.type === "Identifier" && copy.callee.name === "Array";
        return isArray && copy.arguments.length === 0 ? this.call("growing", copy) : copy;
      }
      case "ArrayPattern": {
        const orZero = (left: ES.Pattern | null): ES.Pattern | null =>
          left?.type === "Identifier" || left?.type === "MemberExpression"
            ? { type: "AssignmentPattern", left, right: number(0) }
            : left;
        return { ...copy, elements: copy.elements.map(orZero) };
      }
      case "ObjectPattern":
        return {
          ...copy,
          properties: copy.properties.flatMap((each) => (each.type === "Property" ? this.withChannel(each) : [each])),
        };
      case "VariableDeclarator":
        return copy.id.type === "ArrayPattern" && copy.init
          ? { ...copy, init: this.call("iterable", copy.init) }
          : copy;
      case "ForOfStatement":
        return { ...copy, right: this.call("iterable", copy.right) };
      case "Property":
        return { ...copy, shorthand: false };
      case "ReturnStatement": {
        // A result of `undefined` is NaN, as on a device; no result at all is zero.
        const isResult = this.functionDepth === 1 && this.parsed === this.source.kernel.parsed;
        return isResult && copy.argument ? { ...copy, argument: orElse(copy.argument, identifier("NaN")) } : copy;
      }
      default:
        return copy;
    }
  }

  private withChildren(node: ES.Node, role: Role): ES.Node {
    if (isFunction(node)) this.functionDepth++;
    const entries = Object.entries(node).map(([key, value]: [string, unknown]) => {
      const child = (each: unknown): unknown =>
        typeof each === "object" && each !== null && "type" in each
          ? this.node(each as ES.Node, roleOf(node, key, role))
          : each;
      return [key, Array.isArray(value) ? value.map(child) : child(value)];
    });
    if (isFunction(node)) this.functionDepth--;
    return Object.fromEntries(entries) as ES.Node;
  }

  /** `{ r }` becomes `{ 0: t, r = t ?? 0 }`. */
  private withChannel(property: ES.AssignmentProperty): (ES.AssignmentProperty | ES.RestElement)[] {
    const position = CHANNELS.indexOf(keyName(property.key, property.computed) ?? "");
    if (position < 0) return [property];
    const element = identifier(`${this.name}${this.temporaries.length}`);
    this.temporaries.push(element.name);
    const { left, right } =
      property.value.type === "AssignmentPattern" ? property.value : { left: property.value, right: number(0) };
    return [
      { ...property, key: number(position), value: element },
      { ...property, value: { type: "AssignmentPattern", left, right: orElse(element, right) } },
    ];
  }

  private subscript(node: ES.MemberExpression, role: Role): ES.Expression {
    const [object, property] = [node.object, node.property].map((each) => this.node(each, "value") as ES.Expression);
    if (role === "target") return member(this.call("element", object, property), "value");
    let root: ES.Node = node;
    while (isSubscript(root)) root = root.object;
    const stray = isPath(root) ? this.call("stray", this.node(root, "value") as ES.Expression) : number(0);
    return orElse({ ...node, object: orElse(object, number(0)), property }, stray);
  }

  private freeName(node: ES.Identifier): ES.Expression {
    const { name } = node;
    const isBuiltIn = ["Math", "NaN", "Infinity", "undefined"].includes(name);
    if (!isBuiltIn && this.source.functions.has(name)) return this.added(name);
    if (!isBuiltIn && this.source.constantNames.has(name))
      return member(member(this.runtime("context"), "constants"), name);
    if (!STANDARD_GLOBALS.has(name)) this.outerName ??= node;
    return node;
  }

  private added(name: string): ES.Expression {
    return member(this.runtime("functions"), this.link(name));
  }

  private runtime(name: keyof Runtime): ES.Expression {
    return member(identifier(this.name), name);
  }

  private call(name: keyof Runtime, ...args: ES.Expression[]): ES.Expression {
    return { type: "CallExpression", callee: this.runtime(name), arguments: args, optional: false };
  }
}
