// Trains two kinds of brain.js network on XOR. Prints their answers, and where their kernels ran.

const { FeedForward, layer, NeuralNetworkGPU } = require("brain.js");
const { GPU } = require("gpu.js");

const kernels = [];
for (const method of ["createKernel", "createKernelMap"]) {
  const original = GPU.prototype[method];
  GPU.prototype[method] = function (...args) {
    return kernels[kernels.push(original.apply(this, args)) - 1];
  };
}

// The first weights are random, and from some a network learns nothing.
let state = 1;
Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;

const data = [0, 1, 2, 3].map((bits) => ({ input: [bits >> 1, bits & 1], output: [(bits >> 1) ^ (bits & 1)] }));
const plain = new NeuralNetworkGPU({ hiddenLayers: [8] });
plain.train(data, { learningRate: 0.9, momentum: 0.5, errorThresh: 0.02, iterations: 2000 });
const layered = new FeedForward({
  inputLayer: () => layer.input({ height: 2 }),
  hiddenLayers: [(inputs) => layer.feedForward({ height: 8 }, inputs), (inputs) => layer.feedForward({ height: 1 }, inputs)],
  outputLayer: (inputs) => layer.target({ height: 1 }, inputs),
  praxisOpts: { decayRate: 0.99 },
});
layered.train(data, { learningRate: 0.1, errorThresh: 0.05, errorCheckInterval: 10, iterations: 2000 });

for (const net of [plain, layered]) console.log(data.map(({ input }) => Math.round(Number(net.run(input)[0]))).join());
console.log([...new Set(kernels.filter(({ built }) => built).map(({ mode }) => mode))].join());
