// GPU_SEEDS=first:count runs other seeds, or more of them.

import { test } from "node:test";
import { utils } from "webcl";
import { generatedArguments, generateFunction } from "./generator.mjs";
import { assertSame, device, host } from "./support.mjs";

const [first, count] = (process.env.GPU_SEEDS ?? "0:24").split(":").map(Number);
const PER_KERNEL = 4;

for (let start = first; start < first + count; start += PER_KERNEL) {
  // Fractions agree to the bit only in double precision; whole numbers must in single too.
  const fractions = (start / PER_KERNEL) % 2 === 1;
  const precision = fractions ? "double" : "single";

  test(`generated functions ${start} to ${start + PER_KERNEL - 1} agree in both modes (${precision})`, () => {
    const seeds = Array.from({ length: PER_KERNEL }, (_, offset) => start + offset);
    const functions = seeds.map((seed) => ({ name: `seed${seed}`, source: generateFunction(seed, fractions) }));
    const args = generatedArguments(start, fractions);
    const params = Object.keys(args).join(", ");
    const calls = functions.map(({ name }, row) => `if (this.thread.y === ${row}) return ${name}(${params});`);
    // One kernel in three paints the low bytes of its four numbers.
    const graphical = (start / PER_KERNEL) % 3 === 2;
    const paint = `const four = chosen(); this.color(${[0, 1, 2, 3].map((lane) => `(four[${lane}] & 255) / 255`)});`;
    const source = `function (${params}) { const chosen = () => { ${calls.join("\n")} }; ${graphical ? paint : "return chosen();"} }`;
    const [actual, expected] = [device, host].map((gpu) => {
      const settings = { output: [9, PER_KERNEL], functions, precision, graphical };
      const kernel = gpu.createKernelMap({ note: (value) => value }, source, settings);
      const { result, note } = kernel(...Object.values(args));
      if (gpu === device && kernel.mode !== "gpu") throw new Error(kernel.fallbackReason);
      const rows = result ?? utils.splitArray(kernel.getPixels(true), 9 * 4);
      kernel.destroy();
      return rows.map((values, row) => [values, note[row]]);
    });
    functions.forEach(({ name, source }, row) => assertSame(actual[row], expected[row], 0, `${source}\n${name}`));
  });
}
