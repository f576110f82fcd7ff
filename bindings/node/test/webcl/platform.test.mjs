import assert from "node:assert/strict";
import { test } from "node:test";
import * as api from "webcl";
import { open, throws } from "./helpers.mjs";

// Two devices, for the rules that need them. PoCL reads this when it is first used.
process.env.POCL_DEVICES = "pthread pthread";

const { createWebCL, webcl, WebCL, WebCLContext, WebCLDevice, WebCLEvent, WebCLException, WebCLPlatform } = api;
const [platform] = webcl.getPlatforms();
const [first, second] = platform.getDevices();

test("the constants are on the class and the instance, and cannot be changed", () => {
  assert.ok(webcl instanceof WebCL);
  assert.equal(WebCL.INVALID_VALUE, -30);
  assert.equal(webcl.DEVICE_TYPE_ALL, 0xffffffff);
  assert.equal(WebCL.UNMASKED_DEVICE_NAME, WebCL.DEVICE_NAME);
  assert.equal(WebCL.ADDRESS_NONE, undefined);
  assert.throws(() => (WebCL.COMPLETE = 1), TypeError);
});

test("only events and exceptions can be constructed", () => {
  for (const [name, Class] of Object.entries(api).filter(([name]) => name.startsWith("WebCL"))) {
    assert.equal(Class.name, name);
    if (Class === WebCLEvent || Class === WebCLException) assert.ok(new Class() instanceof Class);
    else assert.throws(() => new Class({ id: 1 }), /Illegal constructor/, name);
  }
});

test("an exception is a DOMException, and survives being sent to another thread", () => {
  const error = new WebCLException("why", "INVALID_VALUE");
  assert.ok(error instanceof DOMException && error instanceof Error);
  assert.equal(String(error), "INVALID_VALUE: why");
  assert.match(structuredClone(error).stack, /^INVALID_VALUE: why/);
});

test("objects keep their identity and take any property", (t) => {
  assert.ok(platform instanceof WebCLPlatform && first instanceof WebCLDevice);
  assert.equal(webcl.getPlatforms()[0], platform);
  assert.equal(platform.getDevices()[1], second);
  assert.equal(second.getInfo(WebCL.DEVICE_PLATFORM), platform);

  const { context, queue } = open(t);
  assert.deepEqual(Reflect.ownKeys(context), []);
  Object.assign(context, { name: "mine", id: 7, handle: null });
  assert.equal(queue.getInfo(WebCL.QUEUE_CONTEXT), context);
  assert.equal(context.getInfo(WebCL.CONTEXT_NUM_DEVICES), 1);
  assert.equal(String(context), "[object WebCLContext]");
});

test("a method refuses a receiver of another class", (t) => {
  const { context, queue } = open(t);
  throws("INVALID_CONTEXT", () => context.createUserEvent.call(queue), /WebCLCommandQueue/);
  throws("INVALID_CONTEXT", () => context.release.call(Object.create(context)));
});

test("WebCLPlatform.getInfo", () => {
  assert.match(platform.getInfo(WebCL.PLATFORM_PROFILE), /^WEBCL_PROFILE/);
  assert.match(platform.getInfo(WebCL.PLATFORM_VERSION), /^WebCL 1\.0/);
  assert.equal(typeof platform.getInfo(WebCL.PLATFORM_EXTENSIONS), "string");
  throws("INVALID_VALUE", () => platform.getInfo(WebCL.DEVICE_NAME));
});

test("WebCLPlatform.getDevices", () => {
  assert.equal(platform.getDevices(WebCL.DEVICE_TYPE_CPU).length, 2);
  assert.equal(platform.getDevices(WebCL.DEVICE_TYPE_DEFAULT)[0], first);
  throws("INVALID_DEVICE_TYPE", () => platform.getDevices(9999));
  throws("DEVICE_NOT_FOUND", () => platform.getDevices(WebCL.DEVICE_TYPE_ACCELERATOR));
});

test("WebCLDevice.getInfo answers each query with its type", () => {
  const types = [
    [/(AVAILABLE|SUPPORT|UNIFIED_MEMORY|ENDIAN_LITTLE)$/, "boolean"],
    [/(NAME|VENDOR|PROFILE|VERSION|EXTENSIONS)$/, "string"],
    [/(ITEM_SIZES|PLATFORM)$/, "object"],
    [/./, "number"],
  ];
  const queries = Object.keys(WebCL).filter((name) => /^(DEVICE|DRIVER)_(?!TYPE_|NOT_|(HALF|DOUBLE)_FP)/.test(name));
  assert.ok(queries.length > 50);
  for (const name of queries) {
    assert.equal(typeof first.getInfo(WebCL[name]), types.find(([pattern]) => pattern.test(name))[1], name);
  }
  assert.equal(first.getInfo(WebCL.DEVICE_TYPE), WebCL.DEVICE_TYPE_CPU);
  assert.equal(first.getInfo(WebCL.DEVICE_EXECUTION_CAPABILITIES), WebCL.EXEC_KERNEL);
  assert.equal(first.getInfo(WebCL.DEVICE_MAX_WORK_ITEM_SIZES).length, 3);
  assert.match(first.getInfo(WebCL.DEVICE_OPENCL_C_VERSION), /^WebCL C 1\.0/);
  throws("INVALID_VALUE", () => first.getInfo(0x101a));
});

test("createContext takes a type, a platform, a device or a list", (t) => {
  t.after(() => webcl.releaseAll());
  const devicesOf = (...args) => webcl.createContext(...args).getInfo(WebCL.CONTEXT_DEVICES);
  assert.ok(webcl.createContext() instanceof WebCLContext);
  assert.ok(webcl.createContext(WebCL.DEVICE_TYPE_CPU) instanceof WebCLContext);
  assert.equal(devicesOf(platform)[0], first);
  assert.equal(devicesOf(platform, WebCL.DEVICE_TYPE_ALL).length, 2);
  assert.equal(devicesOf(second)[0], second);
  assert.equal(devicesOf(new Set([first, second]))[1], second);

  throws("INVALID_DEVICE_TYPE", () => webcl.createContext(0x1234));
  throws("INVALID_DEVICE_TYPE", () => webcl.createContext(WebCL.DEVICE_TYPE_ALL));
  throws("INVALID_DEVICE_TYPE", () => webcl.createContext({}));
  throws("INVALID_DEVICE_TYPE", () => webcl.createContext(platform, 0x1234));
  throws("DEVICE_NOT_FOUND", () => webcl.createContext(WebCL.DEVICE_TYPE_ACCELERATOR));
  throws("DEVICE_NOT_FOUND", () => webcl.createContext(platform, WebCL.DEVICE_TYPE_ACCELERATOR));
  throws("INVALID_PLATFORM", () => webcl.createContext({}, WebCL.DEVICE_TYPE_CPU));
  throws("INVALID_VALUE", () => webcl.createContext([]));
  throws("INVALID_DEVICE", () => webcl.createContext([first, null]), /devices\[1\]/);
  throws("INVALID_DEVICE", () => webcl.createContext([first, createWebCL().getPlatforms()[0].getDevices()[1]]));
  throws("INVALID_VALUE", () => webcl.createContext().getInfo(WebCL.CONTEXT_PLATFORM));
});

test("a WebCL takes no platform or device of another", () => {
  throws("INVALID_DEVICE", () => createWebCL().createContext(first));
  throws("INVALID_PLATFORM", () => createWebCL().createContext(platform));
});

test("createCommandQueue, and WebCLCommandQueue.getInfo", (t) => {
  t.after(() => webcl.releaseAll());
  const context = webcl.createContext(second);
  assert.equal(context.createCommandQueue().getInfo(WebCL.QUEUE_DEVICE), second);
  assert.equal(context.createCommandQueue(second, null).getInfo(WebCL.QUEUE_PROPERTIES), 0);
  const queue = context.createCommandQueue(null, WebCL.QUEUE_PROFILING_ENABLE);
  assert.equal(queue.getInfo(WebCL.QUEUE_PROPERTIES), WebCL.QUEUE_PROFILING_ENABLE);

  throws("INVALID_VALUE", () => queue.getInfo(WebCL.MEM_SIZE));
  throws("INVALID_DEVICE", () => context.createCommandQueue(first));
  throws("INVALID_DEVICE", () => context.createCommandQueue(platform));
  throws("INVALID_VALUE", () => context.createCommandQueue(second, 9999));

  const outOfOrder = WebCL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  if (second.getInfo(WebCL.DEVICE_QUEUE_PROPERTIES) & outOfOrder) {
    assert.equal(context.createCommandQueue(second, outOfOrder).getInfo(WebCL.QUEUE_PROPERTIES), outOfOrder);
  } else {
    throws("INVALID_QUEUE_PROPERTIES", () => context.createCommandQueue(second, outOfOrder));
  }
});

test("programs and kernels know which devices they are for", (t) => {
  t.after(() => webcl.releaseAll());
  const source = "kernel void k(global int *out) { out[0] = 1; }";
  const narrow = webcl.createContext(first).createProgram(source);
  throws("INVALID_DEVICE", () => narrow.build([second]));
  throws("INVALID_DEVICE", () => narrow.getBuildInfo(second, WebCL.PROGRAM_BUILD_LOG));
  narrow.build();
  throws("INVALID_DEVICE", () => narrow.createKernel("k").getWorkGroupInfo(second, WebCL.KERNEL_WORK_GROUP_SIZE));

  const context = webcl.createContext([first, second]);
  const half = context.createProgram(source);
  half.build(first);
  assert.equal(half.getBuildInfo(second, WebCL.PROGRAM_BUILD_STATUS), WebCL.BUILD_NONE);
  const kernel = half.createKernel("k");
  kernel.setArg(0, context.createBuffer(WebCL.MEM_READ_WRITE, 4));
  throws("INVALID_PROGRAM_EXECUTABLE", () => context.createCommandQueue(second).enqueueNDRangeKernel(kernel, 1, null, [1]));

  const split = context.createProgram(source.replace("int", "T"));
  split.build(first, "-D T=int");
  split.build(second, "-D T=float");
  throws("INVALID_KERNEL_DEFINITION", () => split.createKernel("k"));

  const whole = context.createProgram(source);
  whole.build();
  throws("INVALID_DEVICE", () => whole.createKernel("k").getWorkGroupInfo(null, WebCL.KERNEL_WORK_GROUP_SIZE));
});

test("an extension is enabled for a device, a platform or everything", () => {
  const enabledAfter = (choose) => {
    const own = createWebCL();
    const devices = own.getPlatforms()[0].getDevices();
    const target = choose(own, own.getPlatforms()[0], devices[1]);
    assert.ok(target.getSupportedExtensions().includes("KHR_fp64"));
    assert.equal(target.enableExtension("cl_khr_spir"), false);
    assert.equal(target.enableExtension("KHR_fp64"), true);
    return devices.map((device) => device.getInfo(WebCL.DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE) > 0);
  };
  assert.deepEqual(enabledAfter((own) => own), [true, true]);
  assert.deepEqual(enabledAfter((_, ownPlatform) => ownPlatform), [true, true]);
  assert.deepEqual(enabledAfter((_, __, device) => device), [false, true]);
  assert.equal(second.getInfo(WebCL.DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE), 0);
});

test("methods are enumerable, as WebIDL has them", (t) => {
  const { webcl, context, buffer } = open(t);
  for (const [object, methods] of [[webcl, ["createContext"]], [context, ["createBuffer", "release"]], [buffer(4), ["createSubBuffer", "getInfo"]]]) {
    const names = [];
    for (const name in object) names.push(name);
    assert.ok(methods.every((name) => names.includes(name)) && !names.includes("constructor"), names.join());
  }
});

test("a form from before WebCL 1.0 gets an error that names today's", (t) => {
  const { webcl, device } = open(t);
  assert.throws(() => WebCL.createContext(), /draft before WebCL 1.0, which has webcl.createContext\(device\)/);
  assert.throws(() => WebCL.getPlatforms(), /which has webcl.getPlatforms\(\)/);
  assert.throws(() => new WebCL(), /which has the object `webcl`/);
  throws("INVALID_DEVICE_TYPE", () => webcl.createContext({ devices: [device] }), /which has webcl.createContext\(device\)/);
});

test("an array stands for a number as WebIDL converts it", (t) => {
  const { queue, buffer, contents } = open(t);
  const memory = buffer(2);
  queue.enqueueWriteBuffer(memory, true, [], 1, Uint8Array.of(5));
  queue.enqueueWriteBuffer(memory, true, [1], 1, Uint8Array.of(6));
  assert.deepEqual(contents(memory), [5, 6]);
  throws("INVALID_VALUE", () => queue.enqueueWriteBuffer(memory, true, [0, 1], 1, Uint8Array.of(7)), /bufferOffset/);
});
