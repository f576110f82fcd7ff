/** The results of analysis, keyed by node. A node that can never run has none. */

import { known } from "../errors";
import { type Allocate, type Expression, refuse, type Statement } from "../ir";
import type { Scalar } from "./numbers";
import type { Definition, InputArray, LocalArray, Unusable, Value, View } from "./values";

/** What a translation may take for granted about the calls that will use it. */
export interface Signature {
  /** Width, height and depth; one to three of them. */
  readonly output: readonly number[];
  /** In the order of `Program.inputs`. */
  readonly inputs: readonly (Scalar | InputArray | Unusable)[];
}

export class Facts {
  readonly reached = new Set<Statement>();
  readonly values = new Map<Expression | Definition, Value>();
  /** For each read of a variable, one of the definitions that reach it. */
  readonly sources = new Map<Expression, Definition>();
  readonly localArrays = new Map<Allocate, LocalArray>();
  /** For each output, the length of its arrays, or 0 for numbers. */
  readonly lanes: (number | undefined)[] = [];
  private readonly parents = new Map<Definition, Definition>();

  value(node: Expression | Definition): Value {
    return known(this.values.get(node));
  }

  readonly scalar = (expression: Expression): Scalar => {
    const value = this.value(expression);
    return value.kind === "scalar" ? value : refuse(expression.at, "this is an array, where a number is needed");
  };

  view(expression: Expression): View {
    const value = this.value(expression);
    return value.kind === "view" ? value : refuse(expression.at, "this is not an array");
  }

  /**
   * Definitions that reach a common read must share a C variable; this gives the one that stands for
   * them all. Others need not, so a minifier's reuse of a name does not force one type on its uses.
   */
  web(definition: Definition): Definition {
    let root = definition;
    for (let parent; (parent = this.parents.get(root));) root = parent;
    if (root !== definition) this.parents.set(definition, root);
    return root;
  }

  unite(a: Definition, b: Definition): void {
    const [root, other] = [this.web(a), this.web(b)];
    if (root !== other) this.parents.set(other, root);
  }
}
