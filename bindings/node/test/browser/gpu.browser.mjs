// What `GPU` does only in a page: canvases, images and video.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { inTime, PAGES, server, visit } from "./support.mjs";

/** Gives a page a picture of 3 x 2, whose reds are 10 to 60, and a kernel that copies one. */
function prepare() {
  const data = new ImageData(Uint8ClampedArray.from([10, 20, 30, 40, 50, 60].flatMap((red) => [red, 0, 0, 255])), 3);
  const canvas = Object.assign(document.createElement("canvas"), { width: 3, height: 2 });
  canvas.getContext("2d").putImageData(data, 0, 0);
  const source = "function (image) { const { r, g, b } = image[this.thread.y][this.thread.x]; this.color(r, g, b); }";
  const copier = (settings) => new GPU(settings).createKernel(source, { output: [3, 2], graphical: true });
  const shown = (drawn) => {
    const context = new OffscreenCanvas(drawn.width, drawn.height).getContext("2d");
    context.drawImage(drawn, 0, 0);
    return [...context.getImageData(0, 0, drawn.width, drawn.height).data].filter((_, index) => index % 4 === 0);
  };
  globalThis.pictures = { data, canvas, copier, shown };
}

const REDS = [10, 20, 30, 40, 50, 60];

test("GPU in a page", inTime, async (t) => {
  const page = await visit(t, (await server(t, PAGES)).url);
  await page.evaluate(prepare);

  for (const mode of ["gpu", "cpu"]) {
    await t.test(`takes each kind of picture, and shows its result, in mode ${mode}`, async () => {
      const results = await page.evaluate(async (mode) => {
        const { data, canvas, copier, shown } = globalThis.pictures;
        const image = Object.assign(new Image(30, 20), { src: canvas.toDataURL() });
        await image.decode();
        return [data, canvas, image, await createImageBitmap(data)].map((source) => {
          const kernel = copier({ mode });
          kernel(source);
          return [kernel.mode, kernel.canvas instanceof HTMLCanvasElement && kernel.getCanvas() === kernel.gpu.getCanvas(), shown(kernel.canvas)];
        });
      }, mode);
      assert.deepEqual(results, Array(4).fill([mode, true, REDS]));
    });
  }

  await t.test("takes the current frame of a video", async () => {
    const reds = await page.evaluate(async () => {
      const { canvas, copier, shown } = globalThis.pictures;
      const video = Object.assign(document.createElement("video"), { muted: true, srcObject: canvas.captureStream() });
      const redraw = setInterval(() => canvas.getContext("2d").drawImage(canvas, 0, 0), 20);
      await video.play();
      const kernel = copier({ mode: "gpu" });
      kernel(video);
      clearInterval(redraw);
      return [shown(kernel.canvas), shown(Object.assign(video, { width: 3, height: 2 }))];
    });
    assert.deepEqual(reds[0], reds[1]);
    assert.ok(reds[0].some((red) => red > 0));
  });

  await t.test("draws on a canvas that has a WebGL context", async (t) => {
    const reds = await page.evaluate(() => {
      const { data, copier, shown } = globalThis.pictures;
      const context = document.createElement("canvas").getContext("webgl");
      if (!context) return null;
      copier({ context })(data);
      return shown(context.canvas);
    });
    if (reds) assert.deepEqual(reds, REDS);
    else t.skip("this browser has no WebGL here");
  });
});

test("the example's kernel draws in a page", inTime, async (t) => {
  const { url } = await server(t, fileURLToPath(new URL("../../examples", import.meta.url)));
  const page = await visit(t, new URL("gpu-picture.html", url));
  await page.waitForFunction(() => document.querySelector("canvas")?.width === 512);
  const corners = await page.evaluate(() => {
    const context = document.querySelector("canvas").getContext("2d");
    return [[0, 511], [511, 0]].map(([x, y]) => [...context.getImageData(x, y, 1, 1).data.slice(1)]);
  });
  assert.deepEqual(corners, [[0, 0, 255], [255, 255, 255]]);
});
