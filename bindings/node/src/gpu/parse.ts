/** Turns a function's text into a syntax tree with resolved names. Both modes start from here. */

import { parse } from "acorn";
import { analyze, type Scope, type Variable as Declared } from "eslint-scope";
import type * as ES from "estree";
import { aliased, type Callable } from "./alias";
import { TranslationError } from "./errors";

export type { Declared };

/** What goes around the text to make it an expression: first as a function, then as a method. */
const WRAPPERS = [
  ["(", "\n)"],
  ["({", "\n})"],
] as const;

export class ParsedFunction {
  /** Uses of names that the function does not declare. */
  readonly free = new Set<ES.Identifier>();
  private readonly declarations = new Map<ES.Identifier, Declared>();
  private readonly scopes: readonly Scope[];
  private tested: Set<object> | undefined;

  private constructor(
    readonly name: string,
    readonly text: string,
    readonly node: ES.Function,
    program: ES.Program,
    private readonly offset: number,
  ) {
    this.scopes = analyze(program, { ecmaVersion: 2022, ignoreEval: true }).scopes;
    for (const scope of this.scopes) {
      for (const variable of scope.variables) {
        for (const id of variable.identifiers) this.declarations.set(id, variable);
      }
      for (const { identifier, resolved } of scope.references) {
        if (identifier.type !== "Identifier") continue;
        if (resolved) this.declarations.set(identifier, resolved);
        else this.free.add(identifier);
      }
    }
  }

  /** Gives an error, not a tree, for text that is not exactly one function. */
  static from(name: string, text: string): ParsedFunction | TranslationError {
    let firstError: (Error & { pos?: number }) | undefined;
    for (const [before, after] of WRAPPERS) {
      try {
        const tree = parse(before + text + after, { ecmaVersion: "latest", ranges: true });
        const program = tree as unknown as ES.Program;
        const node = soleFunction(program);
        if (node) return new ParsedFunction(name, text, node, program, before.length);
        break;
      } catch (error) {
        if (!(error instanceof SyntaxError || error instanceof RangeError)) throw error;
        firstError ??= error;
      }
    }
    const why = text.includes("[native code]")
      ? "a built-in or bound function has no source to translate"
      : (firstError?.message.replace(/ \(\d+:\d+\)$/, "") ?? "this is not a function");
    const at = Math.min(Math.max((firstError?.pos ?? 1) - 1, 0), text.length);
    return new TranslationError(why, { name, text, start: at, end: at + 1 });
  }

  /** The variable that a name declares or refers to; undefined for a free name. */
  declared(id: ES.Identifier): Declared | undefined {
    return this.declarations.get(id);
  }

  /** The `var`s of a function, which exist from its first statement. */
  hoisted(node: ES.Function): Declared[] {
    const scope = this.scopes.find((each) => each.block === node && each.type === "function");
    return (scope?.variables ?? []).filter(
      ({ defs }) => defs.length > 0 && defs.every((def) => def.type === "Variable" && def.parent.kind === "var"),
    );
  }

  /** Whether the function uses a parameter, and never gives it a value or asks whether it has one. */
  requires(param: ES.Identifier): boolean {
    const uses = this.declared(param)?.references ?? [];
    const tested = (this.tested ??= new Set(testedIn(this.node)));
    return uses.length > 0 && uses.every((use) => !use.isWrite() && !tested.has(use.identifier));
  }

  error(node: ES.Node, message: string): TranslationError {
    const [start, end] = (node.range ?? [this.offset, this.offset]).map((at) => at - this.offset);
    return new TranslationError(message, { name: this.name, text: this.text, start, end });
  }
}

function soleFunction({ body }: ES.Program): ES.Function | undefined {
  if (body.length !== 1 || body[0].type !== "ExpressionStatement") return undefined;
  let node: ES.Node = body[0].expression;
  if (node.type === "ObjectExpression" && node.properties.length === 1) {
    const [property] = node.properties;
    if (property.type === "Property" && property.method) node = property.value;
  }
  return isFunction(node) ? node : undefined;
}

function isNothing(node: ES.Node): boolean {
  if (node.type === "UnaryExpression") return node.operator === "void";
  return node.type === "Identifier" ? node.name === "undefined" : node.type === "Literal" && node.value === null;
}

/** The operands that are asked whether they are `undefined`. */
function* testedIn(tree: object): Generator<object> {
  const node = tree as ES.Node;
  if (node.type === "LogicalExpression" && node.operator !== "&&") yield node.left;
  if (node.type === "UnaryExpression" && node.operator === "typeof") yield node.argument;
  if (node.type === "BinaryExpression" && [node.left, node.right].some(isNothing)) yield* [node.left, node.right];
  for (const child of Object.values(tree) as unknown[]) if (typeof child === "object" && child) yield* testedIn(child);
}

export function isFunction(node: ES.Node): node is ES.Function {
  return (
    node.type === "FunctionExpression" || node.type === "ArrowFunctionExpression" || node.type === "FunctionDeclaration"
  );
}

/** The name in `a.name` or `a["name"]`, or of a property in a pattern. */
export function keyName(key: ES.Node, computed: boolean): string | undefined {
  if (key.type === "Identifier" && !computed) return key.name;
  return key.type === "Literal" && typeof key.value === "string" ? key.value : undefined;
}

/** `pixel.r` is `pixel[0]`, and so on. */
export const CHANNELS = ["r", "g", "b", "a"];

/** One of the user's functions. Only `original` can see the variables around its definition. */
export interface UserFunction {
  readonly original: Callable | undefined;
  readonly parsed: ParsedFunction | TranslationError;
}

export function userFunction(name: string, source: Callable | string): UserFunction {
  if (typeof source === "function") {
    const target = aliased.get(source);
    if (target) return userFunction(name, target);
    const text = Function.prototype.toString.call(source);
    return { original: source, parsed: ParsedFunction.from(name, text) };
  }
  const parsed = ParsedFunction.from(name, source.trim().replace(/;$/, ""));
  if (parsed instanceof TranslationError) throw parsed;
  return { original: undefined, parsed };
}

/** Everything that decides what a kernel's text means. */
export interface KernelSource {
  readonly kernel: UserFunction;
  readonly functions: ReadonlyMap<string, UserFunction>;
  readonly constantNames: ReadonlySet<string>;
  /** The names of the functions of a kernel map, in the order of their outputs. */
  readonly mapped: readonly string[];
  readonly graphical: boolean;
}

/**
 * The added function that a callee names through a module object, as bundlers write it:
 * `helpers.twice(x)` or `(0, helpers.twice)(x)`.
 */
export function bundledName(callee: ES.Node, parsed: ParsedFunction, source: KernelSource): string | undefined {
  if (callee.type !== "MemberExpression" || callee.object.type !== "Identifier") return undefined;
  if (parsed.declared(callee.object) || callee.object.name === "Math") return undefined;
  const name = keyName(callee.property, callee.computed);
  return name !== undefined && source.functions.has(name) ? name : undefined;
}
