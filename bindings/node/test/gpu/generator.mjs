// Seeded kernel functions that terminate, and use only operations that are exact in both modes.

import { input } from "webcl";

export function seededRandom(seed) {
  let state = Math.imul(seed, 0x9e3779b9);
  return () => {
    state = (state + 0x7f4a7c15) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d);
    return (Math.imul(mixed ^ (mixed >>> 13), 0x297a2d39) >>> 0) / 2 ** 32;
  };
}

const SMALL = [0, 1, 1, 2, 2, 3, 4, 5, 7, 8, 31, 100, -1, -2, -7];
const LARGE = [255, 65536, 16777217, 1103515245, 2147483647, -2147483648, 4294967295, 2 ** 40 + 1, 2 ** 53 - 1];
const FRACTIONS = [0.5, -0.5, 0.1, 2.5, -1.75, 1e-3, 1e21];

/** The arguments of every generated function, and what they are called there. */
export function generatedArguments(seed, fractions) {
  const random = seededRandom(seed);
  const integer = (limit) => Math.floor(random() * 2 * limit) - limit;
  const list = (length, element) => Array.from({ length }, element);
  return {
    line: list(6, () => (fractions ? integer(40) / 8 : integer(1000))),
    bytes: Uint8Array.from(list(5, () => integer(128))),
    grid: list(3, () => list(4, () => integer(9))),
    n: 1 + Math.floor(random() * 6),
    m: fractions ? integer(20) / 4 : integer(100000),
    flat: input(Int32Array.from(list(6, () => integer(99))), [3, 2]),
    floats: Float32Array.from(list(4, () => integer(40000) / 4)),
    image: { width: 3, height: 2, data: Uint8ClampedArray.from(list(24, () => 128 + integer(128))) },
  };
}

/** The text of a function of `generatedArguments` that returns four numbers. It passes some to `note`. */
export function generateFunction(seed, fractions) {
  const random = seededRandom(seed);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const choose = (...makers) => pick(makers)();
  const repeat = (most, make) => Array.from({ length: 1 + Math.floor(random() * most) }, make).join("\n");
  let nameCount = 0;
  const fresh = (prefix) => `${prefix}${nameCount++}`;

  const constant = () => `(${pick(pick([SMALL, SMALL, SMALL, LARGE, fractions ? FRACTIONS : SMALL]))})`;
  const leaf = (scope) =>
    choose(
      constant,
      () => pick(scope.variables),
      () => pick(scope.variables),
      () => pick(scope.counters),
      () => pick(scope.counters),
      () => pick(["n", "m", "line.length", "this.output.x"]),
    );
  const index = (scope, depth) =>
    choose(
      () => pick(scope.counters),
      () => `${pick(scope.counters)} ${pick(["+", "-", "%"])} ${pick([1, 2, 3, "n"])}`,
      () => number(scope, depth),
    );

  function number(scope, depth) {
    if (depth <= 0) return leaf(scope);
    const inner = () => number(scope, depth - 1 - Math.floor(random() * 2));
    const at = () => index(scope, depth - 1);
    const arithmetic = () => `(${inner()} ${pick(["+", "-", "*", "%", fractions ? "/" : "+"])} ${inner()})`;
    return choose(
      arithmetic,
      arithmetic,
      arithmetic,
      () => `(${inner()} ${pick(["&", "|", "^", "<<", ">>", ">>>"])} ${inner()})`,
      () => `(${pick(["-", "+", "~"])}${inner()})`,
      () => `Math.${pick(["floor", "ceil", "trunc"])}(${inner()} / ${inner()})`,
      () => `Math.${pick(["abs", "sign", "floor", "ceil", "round", "trunc", "clz32"])}(${inner()})`,
      () => `Math.${pick(["min", "max", "imul"])}(${inner()}, ${inner()})`,
      () => (fractions ? `Math.${pick(["sqrt", "fround"])}(${inner()})` : `(${inner()} / ${inner()} | 0)`),
      () => `(((${inner()} & 15) - 4) ** (${inner()} & 7))`,
      () => `(${truth(scope, depth - 1)} ? ${inner()} : ${inner()})`,
      () => `(${inner()} ${pick(["&&", "||", ","])} ${inner()})`,
      () => `(+${truth(scope, depth - 1)})`,
      () => `${pick(["line", "bytes", ...scope.arrays])}[${at()}]`,
      () => `${pick(["grid", "rows", "copies"])}[${at()}][${at()}]`,
      () => `${pick(["flat", "best"])}[${at()}]`,
      () => `Math.round(255 * image[${at()}][${at()}].${pick(["r", "g", "b", "a"])})`,
      () => `Math.floor(floats[${at()}] * ${inner()} / 7 + 0.1)`,
      () => `note(${inner()})`,
      () => `(${pick(scope.variables)} ${pick(["=", "+=", "-=", "*=", "|=", "%="])} ${inner()})`,
      () => `(${pick(scope.variables)}${pick(["++", "--"])})`,
      () => (scope.functions.length > 0 ? `${pick(scope.functions)}(${inner()}, ${pick(scope.arrays)})` : inner()),
    );
  }

  function truth(scope, depth) {
    const inner = () => truth(scope, depth - 1);
    const comparison = () =>
      `(${index(scope, depth)} ${pick(["<", "<=", ">", ">=", "===", "!==", "=="])} ${number(scope, depth - 1)})`;
    if (depth <= 0) return comparison();
    return choose(
      comparison,
      comparison,
      () => `(${inner()} ${pick(["&&", "||"])} ${inner()})`,
      () => `(!${choose(inner, () => number(scope, depth - 1))})`,
    );
  }

  function loop(scope, depth) {
    const [counter, label] = [fresh("i"), fresh("loop")];
    const limit = pick([2, 3, 5, "n", "bytes.length", "x % 4"]);
    const body = block(
      { ...scope, counters: [...scope.counters, counter, counter], loops: [...scope.loops, label] },
      depth,
    );
    return pick([
      `${label}: for (let ${counter} = ${pick([0, 1, -1])}; ${counter} < ${limit}; ${counter}++) ${body}`,
      `${label}: for (var ${counter} = ${limit}; ${counter} >= 0 && ${truth(scope, 0)}; ${counter} -= 2) ${body}`,
      `var ${counter} = 0; ${label}: while (${counter}++ < ${limit}) ${body}`,
      `var ${counter} = 0; ${label}: do ${body} while (++${counter} < ${limit});`,
      `${label}: for (const ${counter} of ${pick(["bytes", "grid[x]", ...scope.arrays])}) ${body}`,
    ]);
  }

  function statement(scope, depth) {
    const value = () => number(scope, 2);
    const variable = pick(scope.variables);
    const array = pick(scope.arrays);
    const simple = [
      () => `${variable} = ${number(scope, 3)};`,
      () => `${variable} ${pick(["+=", "-=", "*=", "^=", ">>>="])} ${value()};`,
      () => `${variable} += ${value()};`,
      () => `${array}[${index(scope, 1)}] ${pick(["=", "+="])} ${value()};`,
      () =>
        `${array} = ${choose(
          () => pick(scope.arrays),
          () => `[${value()}, ${pick(scope.arrays)}[0], ${leaf(scope)}]`,
        )};`,
      () =>
        choose(
          // The caller of `nested` may be holding a row.
          () => (scope.functions.length > 0 ? `rows[${index(scope, 1)}] = [${value()}, rows[1][0]];` : ";"),
          () => `rows[${index(scope, 1)}][${index(scope, 1)}] += ${value()};`,
          () => `best = ${pick(["grid", "copies"])}[${index(scope, 1)}];`,
          () => `copies = [${pick(["best", `[${value()}, 1, x, 3]`])}, copies[${index(scope, 1)}]];`,
        ),
      () => `if (${variable} % 2 === 0) ${variable} = ${fractions ? `${variable} / 2` : `${variable} >> 1`};`,
      () =>
        `if (${truth(scope, 1)}) ${scope.loops.length > 0 ? `${pick(["break", "continue"])} ${pick(["", ...scope.loops])}` : scope.exit(scope)};`,
    ];
    if (depth <= 0) return choose(...simple);
    const arm = () => `${statement(scope, depth - 1)} ${pick(["break;", "break;", ""])}`;
    return choose(
      ...simple.slice(0, 4),
      simple[5],
      () => `if (${truth(scope, 1)}) ${block(scope, depth - 1)} else ${block(scope, depth - 1)}`,
      () => `if (${truth(scope, 1)}) ${block(scope, depth - 1)}`,
      () =>
        `switch (${index(scope, 1)}) { case 0: ${arm()} ${pick(["default", "case 3"])}: ${arm()} case 1: case n: ${arm()} }`,
      () => loop(scope, depth - 1),
      () => loop(scope, depth - 1),
    );
  }

  function block(scope, depth) {
    return `{\n${repeat(3, () => statement(scope, depth))}\n}`;
  }

  const result = "return [a, b + rows[1][0], c + p[1], d - q[0] + best[1]]";
  const outer = {
    variables: ["a", "b", "c", "d"],
    counters: ["x"],
    arrays: ["p", "q"],
    functions: [],
    loops: [],
    exit: () => result,
  };
  const nested = {
    ...outer,
    variables: ["u", "u", "d"],
    arrays: ["w", "q"],
    exit: (scope) => `return ${number(scope, 1)}`,
  };
  const top = { ...outer, functions: ["nested"] };
  return `function (line, bytes, grid, n, m, flat, floats, image) {
    const x = this.thread.x;
    let a = x, b = x - 3, c = ${constant()}, d = m;
    let p = [x, 1, n], q = ${pick(["[2, x]", "new Array(4)", "new Int16Array(3)", "new Uint32Array([x, -1])"])};
    const rows = [[x, 2], [n, -1]];
    let best = [1, x, 2, n], copies = [best, grid[1]];
    function nested(u, w) { ${statement(nested, 1)} ${nested.exit(nested)}; }
    ${repeat(2, () => statement(top, 2))}
    ${statement(top, 2)}
    ${result};
  }`;
}
