import assert from "node:assert/strict";
import { test } from "node:test";
import { WebCL, WebCLKernel } from "webcl";
import { FILL, open, released, setArgs, throws } from "./helpers.mjs";

const BROKEN = "kernel void k(global int *out) {\n  out[0] = missing;\n}";

test("createProgram, and WebCLProgram.getInfo", (t) => {
  const { context, device, build } = open(t);
  const source = `// größer\n${FILL}`;
  const program = build(source);
  assert.equal(program.getInfo(WebCL.PROGRAM_SOURCE), source);
  assert.equal(program.getInfo(WebCL.PROGRAM_CONTEXT), context);
  assert.equal(program.getInfo(WebCL.PROGRAM_NUM_DEVICES), 1);
  assert.equal(program.getInfo(WebCL.PROGRAM_DEVICES)[0], device);
  throws("INVALID_VALUE", () => program.getInfo(0x1166));
  throws("INVALID_VALUE", () => context.createProgram(""));
  throws("INVALID_VALUE", () => context.createProgram(Promise.resolve(FILL)), /source must be a string/);
});

test("build takes the specification's options and no others", (t) => {
  const { context, device, queue, buffer, contents } = open(t);
  const program = context.createProgram("kernel void k(global int *out) { out[0] = A + B; }");
  assert.equal(program.getBuildInfo(device, WebCL.PROGRAM_BUILD_STATUS), WebCL.BUILD_NONE);
  for (const options of ["-I .", "-cl-std=CL2.0", "-D", 7]) throws("INVALID_BUILD_OPTIONS", () => program.build(null, options));
  throws("INVALID_VALUE", () => program.build([]));
  throws("INVALID_DEVICE", () => program.build([context]));

  const options = "-D A=40 -DB=2 -cl-fast-relaxed-math -Werror";
  program.build([device], options);
  assert.equal(program.getBuildInfo(device, WebCL.PROGRAM_BUILD_STATUS), WebCL.BUILD_SUCCESS);
  assert.equal(program.getBuildInfo(device, WebCL.PROGRAM_BUILD_OPTIONS), options);
  throws("INVALID_VALUE", () => program.getBuildInfo(device, null));
  throws("INVALID_DEVICE", () => program.getBuildInfo(null, WebCL.PROGRAM_BUILD_LOG));

  const [out, kernel] = [buffer(4), program.createKernel("k")];
  queue.enqueueNDRangeKernel(setArgs(kernel, out), 1, null, [1]);
  assert.deepEqual(contents(out, Int32Array), [42]);
  throws("INVALID_OPERATION", () => program.build(null, options));
  kernel.release();
  program.build(null, options);
});

test("a failed build's log is the validator's diagnostics", (t) => {
  const { context, device } = open(t);
  const program = context.createProgram(BROKEN);
  throws("BUILD_PROGRAM_FAILURE", () => program.build(), /missing/);
  assert.equal(program.getBuildInfo(device, WebCL.PROGRAM_BUILD_STATUS), WebCL.BUILD_ERROR);
  assert.match(program.getBuildInfo(device, WebCL.PROGRAM_BUILD_LOG), /:2:12[^]*out\[0\] = missing/);
  throws("INVALID_PROGRAM_EXECUTABLE", () => program.createKernel("k"));
  throws("INVALID_PROGRAM_EXECUTABLE", () => program.createKernelsInProgram());
});

test("a build with a callback calls it, whether it succeeds or fails", async (t) => {
  const { context, device } = open(t);
  const statusOf = (source) =>
    new Promise((resolve) => {
      const program = context.createProgram(source);
      program.build(null, null, (_, error) => resolve([program.getBuildInfo(device, WebCL.PROGRAM_BUILD_STATUS), error?.name]));
    });
  assert.deepEqual(await Promise.all([FILL, BROKEN].map(statusOf)), [
    [WebCL.BUILD_SUCCESS, undefined],
    [WebCL.BUILD_ERROR, "BUILD_PROGRAM_FAILURE"],
  ]);
  throws("INVALID_BUILD_OPTIONS", () => context.createProgram(FILL).build(null, "-x", assert.fail));
});

test("a program cannot be built while it is being built", async (t) => {
  const { context } = open(t);
  // Long enough that the other thread is still at work on it below.
  const program = context.createProgram(Array.from({ length: 500 }, (_, i) => FILL.replace("fill", `fill${i}`)).join("\n"));
  await new Promise((resolve) => {
    program.build(null, null, resolve);
    throws("INVALID_OPERATION", () => program.build());
  });
});

const KERNELS = `
  kernel void kinds(global float4 *out, constant uint *table, local int *scratch, read_only image2d_t picture,
                    sampler_t sampler, short2 pair) {
    scratch[0] = table[0] + pair.y;
    out[0] = read_imagef(picture, sampler, (int2)(5, 0)) * (float)scratch[0];
  }
  kernel void values(global long *out, char a, uchar b, ushort c, uint d, long e, ulong f, float3 g) {
    out[0] = a; out[1] = b; out[2] = c; out[3] = d; out[4] = e; out[5] = f; out[6] = g.z;
  }
  kernel void ids(global int *out) {
    out[get_global_id(0) + 4 * get_global_id(1)] = 10 * get_group_id(0) + get_local_id(0) + 1;
  }
  kernel __attribute__((reqd_work_group_size(2, 1, 1))) void pairs(global int *out) { out[0] = 1; }`;

test("kernels", async (t) => {
  const { webcl, context, device, queue, build, buffer, image, contents } = open(t);
  const program = build(KERNELS);
  const sampler = () => context.createSampler(false, WebCL.ADDRESS_CLAMP_TO_EDGE, WebCL.FILTER_NEAREST);

  await t.test("are the author's, and no others", () => {
    const kernels = program.createKernelsInProgram();
    assert.ok(kernels.every((kernel) => kernel instanceof WebCLKernel));
    assert.deepEqual(kernels.map((kernel) => kernel.getInfo(WebCL.KERNEL_FUNCTION_NAME)), ["kinds", "values", "ids", "pairs"]);
    assert.deepEqual(kernels.map((kernel) => kernel.getInfo(WebCL.KERNEL_NUM_ARGS)), [6, 8, 1, 1]);
    assert.equal(kernels[0].getInfo(WebCL.KERNEL_PROGRAM), program);
    assert.equal(kernels[0].getInfo(WebCL.KERNEL_CONTEXT), context);
    throws("INVALID_VALUE", () => kernels[0].getInfo(0x1192));
    for (const name of ["absent", "ids\0", null]) throws("INVALID_KERNEL_NAME", () => program.createKernel(name));
  });

  await t.test("getArgInfo", () => {
    const kernel = program.createKernel("kinds");
    assert.deepEqual(kernel.getArgInfo(0), { name: "out", typeName: "float4", addressQualifier: "global", accessQualifier: "none" });
    assert.deepEqual([1, 2, 3, 5].map((index) => kernel.getArgInfo(index).addressQualifier), ["constant", "local", "private", "private"]);
    assert.equal(kernel.getArgInfo(3).accessQualifier, "read_only");
    assert.equal(kernel.getArgInfo(4).typeName, "sampler_t");
    for (const index of [6, -1]) throws("INVALID_ARG_INDEX", () => kernel.getArgInfo(index));
  });

  await t.test("getWorkGroupInfo", () => {
    const kernel = program.createKernel("pairs");
    assert.deepEqual(kernel.getWorkGroupInfo(null, WebCL.KERNEL_COMPILE_WORK_GROUP_SIZE), [2, 1, 1]);
    for (const name of ["WORK_GROUP_SIZE", "LOCAL_MEM_SIZE", "PREFERRED_WORK_GROUP_SIZE_MULTIPLE", "PRIVATE_MEM_SIZE"]) {
      assert.ok(Number.isInteger(kernel.getWorkGroupInfo(device, WebCL[`KERNEL_${name}`])), name);
    }
    throws("INVALID_VALUE", () => kernel.getWorkGroupInfo(device, 9999));
  });

  await t.test("setArg passes buffers, local memory, images and samplers", () => {
    const out = buffer(16);
    const args = [out, buffer(Uint32Array.of(3)), Uint32Array.of(4), image(1, 1, Uint8Array.of(255, 0, 0, 255)), sampler()];
    queue.enqueueNDRangeKernel(setArgs(program.createKernel("kinds"), ...args, Int16Array.of(0, 4)), 1, null, [1]);
    assert.deepEqual(contents(out, Float32Array), [7, 0, 0, 7]);
  });

  await t.test("setArg copies scalars and vectors", () => {
    const out = buffer(56);
    const args = [Int8Array.of(-1), Uint8Array.of(255), Uint16Array.of(9, 65535).subarray(1), Uint32Array.of(2 ** 32 - 1)];
    const wide = [BigInt64Array.of(-(2n ** 40n)), Uint32Array.of(1, 2), Float32Array.of(1, 2, 3)];
    const kernel = setArgs(program.createKernel("values"), out, ...args, ...wide);
    args[0][0] = 0;
    queue.enqueueNDRangeKernel(kernel, 1, null, [1]);
    assert.deepEqual(contents(out, BigInt64Array), [-1n, 255n, 65535n, 2n ** 32n - 1n, -(2n ** 40n), 2n ** 33n + 1n, 3n]);
  });

  await t.test("setArg checks against the parameter", () => {
    const kernel = program.createKernel("kinds");
    const set = (index, value) => () => kernel.setArg(index, value);
    throws("INVALID_ARG_INDEX", set(6, buffer(4)));
    throws("INVALID_ARG_VALUE", set(0, Uint32Array.of(1, 0)));
    throws("INVALID_ARG_VALUE", set(0, image(1, 1)));
    throws("INVALID_ARG_VALUE", set(0, null));
    throws("INVALID_ARG_VALUE", set(2, buffer(4)));
    throws("INVALID_ARG_VALUE", set(2, Int32Array.of(4)));
    throws("INVALID_ARG_VALUE", set(2, Uint32Array.of(4, 4)));
    throws("INVALID_ARG_VALUE", set(3, sampler()));
    throws("INVALID_ARG_VALUE", set(4, Uint32Array.of(1)));
    throws("INVALID_ARG_VALUE", set(5, Uint16Array.of(1, 2)));
    throws("INVALID_ARG_VALUE", set(5, 3.14), /typed array/);
    throws("INVALID_ARG_SIZE", set(5, Int16Array.of(1, 2, 3)));
    throws("INVALID_ARG_SIZE", set(2, Uint32Array.of(0)));
    throws("INVALID_MEM_OBJECT", set(0, released(buffer(4))));
    throws("INVALID_MEM_OBJECT", set(3, released(image(1, 1))));
    throws("INVALID_SAMPLER", set(4, released(sampler())));
    assert.throws(set(0, webcl.createContext().createBuffer(WebCL.MEM_READ_WRITE, 16)), /INVALID_(MEM_OBJECT|CONTEXT)/);
    kernel.setArg(0, buffer(16));
    throws("INVALID_KERNEL_ARGS", () => queue.enqueueNDRangeKernel(kernel, 1, null, [1]), /table/);
  });

  await t.test("a launch follows its offset and sizes, and drops stray writes", () => {
    const parent = buffer(64);
    const kernel = setArgs(program.createKernel("ids"), parent.createSubBuffer(WebCL.MEM_READ_WRITE, 0, 28));
    queue.enqueueNDRangeKernel(kernel, 2, [0, 1], Uint32Array.of(4, 3), [2, 1]);
    assert.deepEqual(contents(parent, Int32Array), [0, 0, 0, 0, 1, 2, 11, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
  });

  await t.test("a launch checks its range", () => {
    const launch = (...range) => () => queue.enqueueNDRangeKernel(setArgs(program.createKernel("ids"), buffer(4)), ...range);
    const [widest] = device.getInfo(WebCL.DEVICE_MAX_WORK_ITEM_SIZES);
    const most = device.getInfo(WebCL.DEVICE_MAX_WORK_GROUP_SIZE);
    for (const workDim of [0, 4, -1]) throws("INVALID_WORK_DIMENSION", launch(workDim, null, [1]));
    for (const size of [[], [1, 1], [2 ** 32], [-1]]) throws("INVALID_GLOBAL_WORK_SIZE", launch(1, null, size));
    for (const offset of [[0, 0], [2 ** 32 - 1], [NaN]]) throws("INVALID_GLOBAL_OFFSET", launch(1, offset, [1]));
    for (const local of [[1, 1], [3], [0], 4]) throws("INVALID_WORK_GROUP_SIZE", launch(1, null, [4], local));
    throws("INVALID_WORK_GROUP_SIZE", launch(2, null, [most, 2], [most, 2]));
    throws("INVALID_WORK_ITEM_SIZE", launch(1, null, [4], [NaN]));
    throws("INVALID_WORK_ITEM_SIZE", launch(1, null, [widest + 1], [widest + 1]));
    assert.throws(launch(1, null, null), TypeError);

    const pairs = setArgs(program.createKernel("pairs"), buffer(4));
    for (const local of [null, [1]]) throws("INVALID_WORK_GROUP_SIZE", () => queue.enqueueNDRangeKernel(pairs, 1, null, [4], local));
  });
});
