// Draws the Mandelbrot set: node mandelbrot.mjs [--float] [FILE.png]
// It computes in doubles where KHR_fp64 can be enabled, and in floats elsewhere or with --float.

import { writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { PNG } from "pngjs";
import { loadKernel, webcl, WebCL } from "webcl";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { float: { type: "boolean" } } });
const [file = "mandelbrot.png"] = positionals;
const [width, height] = [960, 720];

const [platform] = webcl.getPlatforms();
if (platform === undefined) throw new Error("no OpenCL driver is installed");
const [device] = platform.getDevices(WebCL.DEVICE_TYPE_DEFAULT);

// An extension applies only to contexts made after it was enabled.
const doubles = !values.float && device.enableExtension("KHR_fp64");
const Real = doubles ? Float64Array : Float32Array;
const context = webcl.createContext(device);

const program = context.createProgram(await loadKernel(new URL("mandelbrot.cl", import.meta.url)));
program.build();

const pixels = new Uint8Array(4 * width * height);
const buffer = context.createBuffer(WebCL.MEM_WRITE_ONLY, pixels.byteLength);
const kernel = program.createKernel("mandelbrot");
kernel.setArg(0, buffer);
kernel.setArg(1, Real.of(-2.25));
kernel.setArg(2, Real.of(1.2));
kernel.setArg(3, Real.of(3.2 / width));
kernel.setArg(4, Int32Array.of(256));

const queue = context.createCommandQueue();
queue.enqueueNDRangeKernel(kernel, 2, null, [width, height]);
queue.enqueueReadBuffer(buffer, false, 0, pixels.byteLength, pixels);
await new Promise((resolve) => queue.finish(resolve));
context.releaseAll();

const picture = new PNG({ width, height });
picture.data.set(pixels);
await writeFile(file, PNG.sync.write(picture));
console.log(`wrote ${file}, ${width} by ${height}, computed in ${doubles ? "doubles" : "floats"}`);
