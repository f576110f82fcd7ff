// The Game of Life as a GPU.js-style kernel. The board stays on the device between generations.
//
//     node examples/gpu-life.mjs

import { GPU } from "webcl";

const SIZE = 8;
const gpu = new GPU();

const step = gpu.createKernel(
  function (/** @type {number[][]} */ board) {
    const { x, y } = this.thread;
    let neighbours = -board[y][x];
    for (let dy = -1; dy <= 1; dy++) {
      // Cells beyond the edge read as zero.
      for (let dx = -1; dx <= 1; dx++) neighbours += board[y + dy][x + dx];
    }
    return neighbours === 3 || (neighbours === 2 && board[y][x] === 1);
  },
  { output: [SIZE, SIZE], pipeline: true },
);

const glider = [
  [0, 1, 0],
  [0, 0, 1],
  [1, 1, 1],
];

let board = /** @type {import("webcl").Texture} */ (step(glider));
for (let generation = 1; generation < 16; generation++) {
  const next = /** @type {import("webcl").Texture} */ (step(board));
  board.delete();
  board = next;
}

console.log(`After 16 generations, in mode "${step.mode}":`);
for (const row of /** @type {Float32Array[]} */ (board.toArray())) {
  console.log(Array.from(row, (cell) => (cell ? "#" : ".")).join(""));
}
await gpu.destroy();
