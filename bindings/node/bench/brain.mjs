// Trains one network of brain.js on gpu.js in its CPU mode and on this package, in turns: node bench/brain.mjs

import { createRequire } from "node:module";

/** brain.js cuts its inputs to the size of the hidden layer, so that must be no smaller. */
const SIZES = [784, 800, 10];
const SAMPLES = 100;
const ROUNDS = 5;

const require = createRequire(import.meta.url);

/**
 * Loads a copy of brain.js that finds `library` as gpu.js.
 * @param {string} library
 * @returns {typeof import("brain.js")}
 */
function brainOn(library) {
  const exports = require(library);
  const theirs = /** @type {NodeJS.Module} */ (require.cache[require.resolve("gpu.js")]);
  theirs.exports = exports;
  delete require.cache[require.resolve("brain.js")];
  return require("brain.js");
}

const data = Array.from({ length: SAMPLES }, (_, sample) => ({
  input: Array.from({ length: SIZES[0] }, (_, at) => (at % SIZES[2] === sample % SIZES[2] ? 0.5 : 0) + 0.2 * Math.random()),
  output: Array.from({ length: SIZES[2] }, (_, at) => Number(at === sample % SIZES[2])),
}));

/** @type {[string, "cpu" | "gpu"][]} */
const libraries = [["gpu.js", "cpu"], ["webcl", "gpu"]];
const sides = libraries.map(([library, mode]) => {
  const net = new (brainOn(library).NeuralNetworkGPU)({ hiddenLayers: [SIZES[1]], mode });
  const epoch = () => {
    const begun = performance.now();
    net.train(data, { iterations: 1, learningRate: 0.1, errorThresh: 1e-9 });
    net.run(data[0].input);
    return performance.now() - begun;
  };
  return { name: `${library}, mode "${mode}"`, net, epoch };
});

const times = Array.from({ length: ROUNDS + 1 }, () => sides.map(({ epoch }) => epoch()));
console.log("| | First epoch, ms | A later one, ms | Samples right |\n|---|--:|--:|--:|");
sides.forEach(({ name, net }, side) => {
  const [first, ...later] = times.map((round) => round[side]);
  const right = data.filter(({ input, output }) => {
    const scores = Array.from(/** @type {ArrayLike<number>} */ (net.run(input)));
    return output[scores.indexOf(Math.max(...scores))] === 1;
  });
  console.log(`| ${name} | ${first.toFixed(0)} | ${later.toSorted((a, b) => a - b)[ROUNDS >> 1].toFixed(0)} | ${right.length} of ${SAMPLES} |`);
});
