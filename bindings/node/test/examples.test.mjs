import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { node, temporaryFolder } from "./webcl/helpers.mjs";

test("vector add", () => {
  assert.equal(node(["examples/vector-add.mjs"]), "0, 3, 6, 9, ... 3069: 1024 of 1024 sums are right");
});

const readPng = (file) => PNG.sync.read(readFileSync(file));

test("a picture from a kernel in JavaScript", (t) => {
  const file = join(temporaryFolder(t), "rings.png");
  assert.match(node(["examples/gpu-picture.mjs", file]), /in mode "gpu"$/);
  const { width, height, data } = readPng(file);
  const pixel = (x, y) => [...data.subarray(4 * (y * width + x)).subarray(0, 4)];
  // Green grows to the right, and blue upwards.
  assert.deepEqual([width, height, pixel(0, height - 1).slice(1), pixel(width - 1, 0).slice(1)], [512, 512, [0, 0, 255], [255, 255, 255]]);
  assert.deepEqual(pixel(256, 255), [255, 128, 128, 255]);
});

for (const [precision, flags] of [["doubles", []], ["floats", ["--float"]]]) {
  test(`the Mandelbrot set, in ${precision}`, (t) => {
    const file = join(temporaryFolder(t), "set.png");
    assert.match(node(["examples/mandelbrot.mjs", ...flags, file]), new RegExp(`computed in ${precision}$`));

    const { width, height, data } = readPng(file);
    let black = 0;
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) black += data.readUInt32BE(4 * (y * width + x)) === 0xff;
    }
    // The set's area is about 1.507; stopping after 256 steps adds a little.
    const area = black * (3.2 / width) ** 2;
    assert.ok(area > 1.5 && area < 1.56, `the black area is ${area}`);
  });
}
