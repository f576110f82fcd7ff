import assert from "node:assert/strict";
import { test } from "node:test";
import { createWebCL, WebCL, WebCLEvent } from "webcl";
import { FILL, open, setArgs, throws } from "./helpers.mjs";

const DOUBLES = `
  #pragma OPENCL EXTENSION cl_khr_fp64 : enable
  kernel void next(global double *out, double x) { out[0] = x + 1; }`;

test("KHR_fp64 applies to contexts made after it was enabled", (t) => {
  const before = open(t);
  assert.ok(before.device.enableExtension("KHR_fp64"));
  throws("WEBCL_EXTENSION_NOT_ENABLED", () => before.build(DOUBLES));

  const { device, queue, build, buffer, contents } = open(t, { extensions: ["KHR_fp64"] });
  assert.ok(device.getInfo(WebCL.DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE) > 0);
  const out = buffer(8);
  queue.enqueueNDRangeKernel(setArgs(build(DOUBLES).createKernel("next"), out, Float64Array.of(2 ** 40)), 1, null, [1]);
  assert.deepEqual(contents(out, Float64Array), [2 ** 40 + 1]);
});

test("the machine stays masked unless the embedder allows WEBCL_system_info and the program enables it", () => {
  const identity = (webcl) => {
    const [platform] = webcl.getPlatforms();
    const [device] = platform.getDevices();
    const ofPlatform = ["NAME", "VENDOR", "VERSION", "EXTENSIONS"].map((name) => platform.getInfo(WebCL[`PLATFORM_${name}`]));
    const ofDevice = ["NAME", "VENDOR", "VERSION", "EXTENSIONS"].map((name) => device.getInfo(WebCL[`DEVICE_${name}`]));
    return [...ofPlatform, ...ofDevice, ...device.getSupportedExtensions()].join();
  };
  const [plain, privileged] = [createWebCL(), createWebCL({ systemInfo: true })];
  assert.equal(plain.enableExtension("WEBCL_system_info"), false);
  for (const webcl of [plain, privileged]) assert.doesNotMatch(identity(webcl), /pocl|portable|cl_khr_spir/i);
  assert.equal(privileged.enableExtension("WEBCL_system_info"), true);
  assert.match(identity(privileged), /pocl/i);
  assert.match(identity(privileged), /cl_khr_fp64/);
});

test("WEBCL_validation_info", async (t) => {
  const plain = open(t).context.createProgram(FILL);
  for (const method of ["validate", "getValidationStatus", "getValidationErrors", "getValidationWarnings", "getValidationInfo", "getValidatedSource"]) {
    throws("WEBCL_EXTENSION_NOT_ENABLED", () => plain[method]());
  }

  const { context } = open(t, { extensions: ["WEBCL_validation_info"] });
  const program = context.createProgram(`
    kernel void k(global int *out) {
      if (get_global_id(0) > LIMIT) return;
      barrier(CLK_GLOBAL_MEM_FENCE);
      out[0] = 1;
    }`);
  throws("INVALID_BUILD_OPTIONS", () => program.validate(null, "-cl-mad-enable"));
  throws("INVALID_DEVICE", () => program.validate([null]));
  throws("BUILD_PROGRAM_FAILURE", () => program.validate());
  assert.ok(program.getValidationStatus() < 0);
  assert.match(program.getValidationErrors(), /LIMIT/);
  assert.equal(program.getValidatedSource(), null);

  await new Promise((resolve) => program.validate(null, "-D LIMIT=3", resolve));
  assert.equal(program.getValidationStatus(), 0);
  assert.equal(program.getValidationErrors(), null);
  assert.match(program.getValidationWarnings(), /barrier/);
  assert.equal(JSON.parse(program.getValidationInfo()).kernels[0].name, "k");
  assert.match(program.getValidatedSource(), /ulong/);
  throws("INVALID_PROGRAM_EXECUTABLE", () => program.createKernel("k"));
});

test("createWebCL refuses options that it does not know", () => {
  for (const options of [{ loopbudget: 1 }, { loopBudget: 0 }, { memoryLimit: "1" }, { systemInfo: "no" }]) {
    assert.throws(() => createWebCL(options), TypeError);
  }
});

test("memoryLimit bounds what is not released", (t) => {
  const { buffer } = open(t, { memoryLimit: 100 });
  const first = buffer(60);
  throws("MEM_OBJECT_ALLOCATION_FAILURE", () => buffer(41));
  first.release();
  assert.equal(buffer(100).getInfo(WebCL.MEM_SIZE), 100);
});

test("reportFaults says where a kernel strayed", (t) => {
  const faultsOf = (options, workItems) => {
    const { queue, build, buffer } = open(t, options);
    queue.enqueueNDRangeKernel(setArgs(build(`\n${FILL}`).createKernel("fill"), buffer(16), Int32Array.of(1)), 1, null, [workItems]);
    queue.finish();
    const faults = queue.takeFaults();
    assert.deepEqual(queue.takeFaults(), []);
    return faults;
  };
  assert.deepEqual(faultsOf({}, 5), []);
  assert.deepEqual(faultsOf({ reportFaults: true }, 4), []);

  const [{ message, column, ...fault }, ...others] = faultsOf({ reportFaults: true }, 5);
  assert.deepEqual(fault, { kind: "stray-access", line: 2, object: "out", offset: 16, width: 4, size: 16, workItem: [4, 0, 0] });
  assert.ok(FILL.slice(column - 1).startsWith("out["), `column ${column}`);
  assert.match(message, /out\[get_global_id\(0\)\]/);
  assert.deepEqual(others, []);
});

test("loopBudget ends an endless launch, and never in silence", async (t) => {
  const { queue, build, buffer } = open(t, { loopBudget: 1000 });
  const kernel = setArgs(build("kernel void spin(global int *p) { while (p[0] == 0) p[1]++; }").createKernel("spin"), buffer(8));
  const spent = "OUT_OF_RESOURCES";

  queue.enqueueNDRangeKernel(kernel, 1, null, [1]);
  throws(spent, () => queue.finish(), /loop budget/);
  assert.deepEqual(queue.takeFaults().map(({ kind, line }) => [kind, line]), [["loop-budget", 1]]);

  queue.enqueueNDRangeKernel(kernel, 1, null, [1]);
  assert.equal(await new Promise((resolve) => queue.finish((_, error) => resolve(error.name))), spent);

  const event = new WebCLEvent();
  queue.enqueueNDRangeKernel(kernel, 1, null, [1], null, null, event);
  await new Promise((resolve) => event.setCallback(WebCL.COMPLETE, resolve));
  assert.equal(event.getInfo(WebCL.EVENT_COMMAND_EXECUTION_STATUS), WebCL.OUT_OF_RESOURCES);
});
