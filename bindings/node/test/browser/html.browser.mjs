// WEBCL_html_image and WEBCL_html_video.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { inTime, PAGES, server, visit } from "./support.mjs";

/** The bytes of pixels whose red channels are these. */
const reds = (...values) => values.flatMap((red) => [red, 0, 0, 255]);

/** Gives a page pictures of 3 x 2, whose reds are 1 to 6. */
async function prepare() {
  const newCanvas = () => Object.assign(document.createElement("canvas"), { width: 3, height: 2 });
  const data = new ImageData(Uint8ClampedArray.from([1, 2, 3, 4, 5, 6].flatMap((red) => [red, 0, 0, 255])), 3);
  const canvas = newCanvas();
  canvas.getContext("2d").putImageData(data, 0, 0);
  const image = Object.assign(new Image(), { src: canvas.toDataURL() });
  await image.decode();
  const before = kit.open();
  const after = kit.open("WEBCL_html_image", "WEBCL_html_video");
  const pixels = (memory) => {
    const { width, height } = memory.getInfo();
    const array = new Uint8Array(width * height * 4);
    after.queue.enqueueReadImage(memory, true, [0, 0], [width, height], 0, array);
    return [...array];
  };
  const failure = (action) => kit.thrown(action).split(":")[0];
  globalThis.html = { ...after, before, sources: [data, canvas, image], newCanvas, pixels, failure };
}

test("pictures", inTime, async (t) => {
  const page = await visit(t, (await server(t, PAGES)).url);
  await page.evaluate(prepare);

  await t.test("make and fill buffers and images", async () => {
    const results = await page.evaluate(() => {
      const { context, queue, buffer, contents, sources, pixels } = globalThis.html;
      return sources.map((source) => {
        const [whole, part] = [buffer(new Uint8Array(28)), buffer(new Uint8Array(16))];
        const image = context.createImage(WebCL.MEM_READ_WRITE, { width: 3, height: 2 });
        queue.enqueueWriteBuffer(whole, false, 4, source);
        queue.enqueueWriteBufferRect(part, true, [0, 0, 0], [4, 0, 0], [8, 2, 1], 0, 0, source);
        queue.enqueueWriteImage(image, true, [2, 0], [1, 2], source);
        const made = [contents(context.createBuffer(WebCL.MEM_READ_ONLY, source)), pixels(context.createImage(WebCL.MEM_READ_ONLY, source))];
        return [...made, contents(whole).slice(4), contents(part), pixels(image).filter((_, index) => index % 4 === 0)];
      });
    });
    const all = reds(1, 2, 3, 4, 5, 6);
    assert.deepEqual(results, Array(3).fill([all, all, all, reds(2, 3, 5, 6), [0, 0, 1, 0, 0, 4]]));
  });

  await t.test("are read onto canvases, whose other pixels stay", async () => {
    const results = await page.evaluate(async () => {
      const { context, queue, sources: [data], newCanvas } = globalThis.html;
      const [buffer, image] = [context.createBuffer(WebCL.MEM_READ_ONLY, data), context.createImage(WebCL.MEM_READ_ONLY, data)];
      const canvases = Array.from({ length: 4 }, newCanvas);
      queue.enqueueReadBuffer(buffer, true, 0, 24, canvases[0]);
      queue.enqueueReadImage(image, true, [1, 0], [2, 2], canvases[1]);
      queue.enqueueReadBufferRect(buffer, true, [0, 0, 0], [8, 0, 0], [4, 2, 1], 12, 0, canvases[2]);
      queue.enqueueReadBuffer(buffer, false, 20, 4, canvases[3]);
      queue.enqueueReadBufferRect(buffer, false, [4, 0, 0], [4, 1, 0], [4, 1, 1], 0, 0, canvases[3]);
      await new Promise((resolve) => queue.finish(resolve));
      return canvases.map((canvas) => [...canvas.getContext("2d").getImageData(0, 0, 3, 2).data].filter((_, index) => index % 4 === 0));
    });
    assert.deepEqual(results, [[1, 2, 3, 4, 5, 6], [2, 3, 0, 5, 6, 0], [0, 0, 1, 0, 0, 4], [6, 0, 0, 0, 2, 0]]);
  });

  await t.test("are refused as the specification says", async (t) => {
    const other = createServer((_, response) => {
      response.setHeader("content-type", "image/svg+xml").end('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>');
    });
    await once(other.listen(0, "127.0.0.1"), "listening");
    t.after(() => other.close().closeAllConnections());
    const names = await page.evaluate(async (src) => {
      const { context, queue, buffer, before, sources: [data, canvas], failure, newCanvas } = globalThis.html;
      const foreign = Object.assign(new Image(), { src });
      await foreign.decode();
      const make = (source) => () => context.createImage(WebCL.MEM_READ_ONLY, source);
      const blank = context.createImage(WebCL.MEM_READ_WRITE, { width: 8, height: 8 });
      const bitmap = newCanvas();
      bitmap.getContext("bitmaprenderer");
      return [
        () => before.context.createBuffer(WebCL.MEM_READ_ONLY, data),
        () => before.queue.enqueueReadBuffer(before.buffer(new Uint8Array(4)), true, 0, 4, canvas),
        make(foreign),
        make(new Image()),
        make(Object.assign(newCanvas(), { width: 1 << 24 })),
        () => queue.enqueueWriteBuffer(buffer(new Uint8Array(24)), true, 4, data),
        () => queue.enqueueWriteImage(blank, true, [0, 0], [4, 1], data),
        () => queue.enqueueReadBuffer(buffer(new Uint8Array(28)), true, 0, 28, canvas),
        () => queue.enqueueReadBuffer(buffer(new Uint8Array(4)), true, 0, 4, bitmap),
      ].map(failure);
    }, `http://127.0.0.1:${other.address().port}/`);
    assert.deepEqual(names, [
      ...["WEBCL_EXTENSION_NOT_ENABLED", "WEBCL_EXTENSION_NOT_ENABLED", "SECURITY_ERR", "INVALID_HOST_PTR", "INVALID_IMAGE_SIZE"],
      ...["INVALID_VALUE", "INVALID_VALUE", "INVALID_VALUE", "INVALID_HOST_PTR"],
    ]);
  });

  await t.test("come from a video, frame by frame", async () => {
    const [size, failures] = await page.evaluate(async () => {
      const { context, queue, before, pixels, failure } = globalThis.html;
      const film = Object.assign(document.createElement("canvas"), { width: 32, height: 16 });
      const pen = film.getContext("2d");
      const painter = setInterval(() => pen.fillRect(0, 0, 32, 16), 20);
      const video = Object.assign(document.createElement("video"), { muted: true, srcObject: film.captureStream() });
      await document.body.appendChild(video).play();

      const image = context.createImage(WebCL.MEM_READ_ONLY, video);
      // This ends only if each colour arrives.
      for (const [colour, channel] of [["#f00", 0], ["#00f", 2]]) {
        pen.fillStyle = colour;
        while (pixels(image).at(channel - 4) < 200) {
          await new Promise((resolve) => setTimeout(resolve, 20));
          queue.enqueueWriteImage(image, false, video);
        }
      }
      clearInterval(painter);
      const { width, height } = image.getInfo();
      return [[width, height], [
        () => before.context.createImage(WebCL.MEM_READ_ONLY, video),
        () => context.createImage(WebCL.MEM_READ_WRITE, video),
        () => context.createImage(WebCL.MEM_READ_ONLY, document.createElement("video")),
        () => queue.enqueueWriteImage(context.createImage(WebCL.MEM_READ_ONLY, { width, height }), true, video),
      ].map(failure)];
    });
    assert.deepEqual(size, [32, 16]);
    assert.deepEqual(failures, ["WEBCL_EXTENSION_NOT_ENABLED", "INVALID_VALUE", "INVALID_HOST_PTR", "INVALID_MEM_OBJECT"]);
  });
});
