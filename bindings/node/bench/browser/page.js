// Times WebCL in this page, and prints a table. ../browser.mjs opens it.

/** @type {{ webcl: import("../../src/webcl").WebCL, loadKernel(id: string): Promise<string> }} */
const { webcl, loadKernel } = /** @type {never} */ (globalThis);

const [WIDTH, HEIGHT, LIMIT] = [1024, 768, 256];
const MIB = 1 << 20;

const context = webcl.createContext();
const queue = context.createCommandQueue();
const [array, buffer] = [new Uint8Array(4 * MIB), context.createBuffer(webcl.MEM_READ_WRITE, 4 * MIB)];

/** @param {number[]} values */
function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/**
 * The median milliseconds of each action. They take turns, after one round to warm up.
 * @param {number} rounds
 * @param {(() => void)[]} actions
 */
function time(rounds, ...actions) {
  /** @type {number[][]} */
  const times = actions.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    actions.forEach((action, index) => {
      const start = performance.now();
      action();
      if (round > 0) times[index].push(performance.now() - start);
    });
  }
  return times.map(median);
}

/** @param {number} calls how many are timed together */
function timeTransport(calls) {
  const batch = () => {
    for (let call = 0; call < calls; call++) queue.finish();
  };
  return [
    time(21, batch)[0] / calls,
    ...time(21, () => queue.enqueueReadBuffer(buffer, true, 0, array.length, array)),
    ...time(21, () => queue.enqueueWriteBuffer(buffer, true, 0, array.length, array)),
  ];
}

/** @param {Uint8ClampedArray} pixels */
function mandelbrot(pixels) {
  for (let y = 0; y < HEIGHT; y++) {
    for (let x = 0; x < WIDTH; x++) {
      const re = -2.2 + (3.2 * x) / WIDTH;
      const im = -1.2 + (2.4 * y) / HEIGHT;
      let a = 0;
      let b = 0;
      let steps = 0;
      while (steps < LIMIT && a * a + b * b < 4) {
        const next = a * a - b * b + re;
        b = 2 * a * b + im;
        a = next;
        steps++;
      }
      const at = 4 * (y * WIDTH + x);
      pixels[at] = (steps * 8) & 255;
      pixels[at + 1] = (steps * 4) & 255;
      pixels[at + 2] = steps & 255;
      pixels[at + 3] = 255;
    }
  }
}

async function timeFrames() {
  const program = context.createProgram(await loadKernel("mandelbrot"));
  program.build();
  const [kernel, out] = [program.createKernel("mandelbrot"), context.createBuffer(webcl.MEM_WRITE_ONLY, WIDTH * HEIGHT * 4)];
  [out, ...[WIDTH, HEIGHT, LIMIT].map((value) => Int32Array.of(value))].forEach((value, index) => kernel.setArg(index, value));

  const pen = /** @type {CanvasRenderingContext2D} */ (document.querySelector("canvas")?.getContext("2d"));
  const [ours, theirs] = [new ImageData(WIDTH, HEIGHT), new ImageData(WIDTH, HEIGHT)];
  const times = time(15, () => {
    queue.enqueueNDRangeKernel(kernel, 2, null, [WIDTH, HEIGHT]);
    queue.enqueueReadBuffer(out, true, 0, ours.data.length, ours.data);
    pen.putImageData(ours, 0, 0);
  }, () => {
    mandelbrot(theirs.data);
    pen.putImageData(theirs, 0, 0);
  });
  // Floats and doubles part ways at the set's edge.
  const differing = ours.data.filter((byte, index) => byte !== theirs.data[index]).length;
  if (differing > ours.data.length / 100) throw new Error(`the two frames differ in ${differing} bytes`);
  return times;
}

async function main() {
  const whileParsing = timeTransport(10);
  await new Promise((resolve) => setTimeout(resolve, 3000));
  const afterwards = timeTransport(100);
  const [ours, theirs] = await timeFrames();
  const names = ["a blocking call: `finish`", "read 4 MiB", "write 4 MiB"];
  return [
    "| | Before the page yields, ms | Afterwards, ms |",
    "|---|--:|--:|",
    ...names.map((name, row) => `| ${name} | ${whileParsing[row].toFixed(2)} | ${afterwards[row].toFixed(2)} |`),
    "",
    `A ${WIDTH} x ${HEIGHT} Mandelbrot frame, drawn: ${ours.toFixed(1)} ms, and ${theirs.toFixed(1)} ms in JavaScript: ${(theirs / ours).toFixed(2)} times as fast.`,
  ].join("\n");
}

main().catch((error) => `failed: ${error}`).then((report) => {
  document.querySelector("pre")?.append(report);
  const collector = new URLSearchParams(location.search).get("report");
  if (collector) navigator.sendBeacon(`http://127.0.0.1:${Number(collector)}/`, report);
});
