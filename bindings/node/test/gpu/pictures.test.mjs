import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { GPU } from "webcl";
import { device, host, plain } from "./support.mjs";

/** What an `ImageData` has. Its bytes count up from `first`. */
const picture = (width, height, first = 0) => ({ width, height, data: Uint8ClampedArray.from({ length: 4 * width * height }, (_, i) => first + i) });

function copy(image) {
  const pixel = image[this.thread.y][this.thread.x];
  this.color(pixel.r, pixel[1], pixel.b, pixel.a);
}

for (const [mode, gpu] of Object.entries({ gpu: device, cpu: host })) {
  describe(`in mode ${mode}`, () => {
    test("row 0 is at the bottom, channels are clamped, and a pixel without a colour is clear", () => {
      const kernel = gpu.createKernel(function () {
        if (this.thread.y === 0) this.color(this.thread.x ? 2 : -1, 0.25, NaN);
        else if (this.thread.x === 0) this.color(0.2, 0.4, 0.6, 0.8);
      });
      assert.equal(kernel.setOutput([2, 2]).setGraphical(true)(), undefined);
      const [top, bottom] = [[51, 102, 153, 204, 0, 0, 0, 0], [0, 64, 0, 255, 255, 64, 0, 255]];
      assert.deepEqual(kernel.getPixels(), Uint8ClampedArray.of(...top, ...bottom));
      assert.deepEqual(kernel.getPixels(true), Uint8ClampedArray.of(...bottom, ...top));
      assert.deepEqual([kernel.mode, kernel.canvas], [mode, null]);
    });

    test("each byte is read as the nearest float to its fraction, and written back as it was", () => {
      const image = picture(8, 8);
      const read = gpu.createKernel("function (image) { return image[7 - this.thread.y][this.thread.x]; }", { output: [8, 8] });
      assert.deepEqual(plain(read(image)).flat(2), Array.from(image.data, (byte) => Math.fround(byte / 255)));
      const write = gpu.createKernel(copy, { output: [8, 8], graphical: true });
      write(image);
      assert.deepEqual(write.getPixels(), image.data);
      assert.deepEqual([read.mode, write.mode], [mode, mode]);
    });

    test("pictures can be constants, in arrays, and the textures of a graphical pipeline", () => {
      const stage = gpu.createKernel(copy, { output: [1, 2], graphical: true, pipeline: true });
      const texture = stage(picture(1, 2, 100));
      const kernel = gpu.createKernel(
        function (layers, last) {
          return Math.round(255 * [layers[1][0][0].g, this.constants.a[1][0].a, last[0][0].r, last[2][0].r][this.thread.x]);
        },
        { output: [4], constants: { a: picture(1, 2, 50) } },
      );
      assert.deepEqual(plain(kernel([picture(1, 2), picture(1, 2, 20)], texture)), [25, 53, 104, 0]);
      assert.deepEqual([stage.getPixels(), texture.toArray()[1][0][2]], [picture(1, 2, 100).data, Math.fround(102 / 255)]);
      assert.equal(kernel.mode, mode);
    });

    test("channels can be taken apart wherever there is a pattern", () => {
      const kernel = gpu.createKernel(function (image) {
        const green = ({ g }) => g;
        const { r, a: alpha } = image[0][this.thread.x];
        let blue;
        for (const { b } of image[0]) blue = b;
        ({ b: blue } = [0, 0, 2 * blue]);
        this.color(r, green(image[0][0]), blue, alpha);
      });
      kernel.setOutput([2, 1]).setGraphical(true)(picture(1, 1, 10));
      assert.deepEqual([plain(kernel.getPixels()), kernel.mode], [[10, 11, 24, 13, 0, 11, 24, 0], mode]);
    });

    test("a canvas that is given gets the picture", () => {
      const context = { createImageData: picture, putImageData: (image) => (context.drawn = image) };
      const canvas = { getContext: () => context };
      const kernel = new GPU({ mode, canvas }).createKernel(copy, { output: [2, 3], graphical: true });
      kernel(picture(2, 3, 9));
      assert.deepEqual([kernel.getCanvas(), canvas.width, canvas.height, context.drawn], [canvas, 2, 3, picture(2, 3, 9)]);
    });

    test("mistakes are named", () => {
      const kernel = gpu.createKernel(copy, { output: [1, 1] });
      assert.throws(() => kernel(picture(1, 1)), /`this.color` needs the setting `graphical`/);
      assert.throws(() => kernel.setGraphical(true).getPixels(), /no pixels yet/);
      assert.throws(() => kernel({ ...picture(2, 2), width: 3 }), /3 x 2 must have four bytes for each pixel/);
      assert.throws(() => kernel([picture(1, 1), picture(2, 1)]), /element 1 is not a picture of 1 x 1/);
      assert.throws(() => kernel.setOutput([4])(picture(1, 1)), /must have 2 dimensions/);
    });
  });
}

test("a function with a closure has colours and channels too", () => {
  const dim = 0.5;
  const kernel = host.createKernel(function (image) {
    image[0][0].g = image[0][0].a * dim;
    this.color(image[0][0][1], 0, 0);
  });
  kernel.setOutput([1, 1]).setGraphical(true)(picture(1, 1, 97));
  assert.deepEqual(plain(kernel.getPixels()), [50, 0, 0, 255]);
});

test("JavaScript can still read the members of a picture, and of what only looks like one", () => {
  const kernel = host.createKernel((image) => image.data[1] * image.width, { output: [1] });
  assert.deepEqual([kernel(picture(2, 1, 5))[0], kernel({ data: [1, 2], width: 2, height: 1 })[0]], [12, 4]);
  assert.throws(() => host.createKernel("function () { this.color([1, 0, 0]); }", { output: [1, 1], graphical: true })(), /not an array/);
});
