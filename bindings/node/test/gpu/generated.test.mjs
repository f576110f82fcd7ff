// GPU_SEEDS=first:count runs other seeds, or more of them.

import { test } from "node:test";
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
    const [actual, expected] = [device, host].map((gpu) => {
      const settings = { output: [9, PER_KERNEL], functions, precision };
      const kernel = gpu.createKernel(`function (${params}) { ${calls.join("\n")} }`, settings);
      const rows = kernel(...Object.values(args));
      if (gpu === device && kernel.mode !== "gpu") throw new Error(kernel.fallbackReason);
      kernel.destroy();
      return rows;
    });
    functions.forEach(({ name, source }, row) => assertSame(actual[row], expected[row], 0, `${source}\n${name}`));
  });
}
