import assert from "node:assert/strict";
import { test } from "node:test";
import { WebCL } from "webcl";
import { open, setArgs, throws } from "./helpers.mjs";

const SOURCE = `
  #pragma OPENCL EXTENSION cl_khr_fp16 : enable
  kernel void add(global half *data, half2 terms) {
    size_t i = get_global_id(0);
    data[i] = data[i] + terms.y;
  }`;

// The bits of some halves.
const [ONE, TWO, H2048] = [0x3c00, 0x4000, 0x6800];

test("half is refused until KHR_fp16 is enabled", (t) => {
  const { device, build } = open(t);
  assert.equal(device.getInfo(WebCL.DEVICE_NATIVE_VECTOR_WIDTH_HALF), 0);
  throws("WEBCL_EXTENSION_NOT_ENABLED", () => build(SOURCE));
});

test("a kernel computes in half precision, within its buffer", (t) => {
  const { device, queue, build, buffer, contents } = open(t, { extensions: ["KHR_fp16"] });
  assert.ok(device.getInfo(WebCL.DEVICE_NATIVE_VECTOR_WIDTH_HALF) > 0);

  const parent = buffer(Uint16Array.of(0, ONE, H2048, ONE));
  const kernel = build(SOURCE).createKernel("add");
  throws("INVALID_ARG_VALUE", () => kernel.setArg(1, Float32Array.of(1, 1)));
  setArgs(kernel, parent.createSubBuffer(WebCL.MEM_READ_WRITE, 0, 6), Uint16Array.of(0, ONE));
  queue.enqueueNDRangeKernel(kernel, 1, null, [4]);
  // 2049 is no half, and rounds back to 2048. The last element lies outside the sub-buffer.
  assert.deepEqual(contents(parent, Uint16Array), [ONE, TWO, H2048, ONE]);
});
