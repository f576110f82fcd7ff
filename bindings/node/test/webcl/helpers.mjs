import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { createWebCL, WebCL, WebCLEvent, WebCLException } from "webcl";

export { temporaryFolder } from "../system.mjs";

export const packageRoot = fileURLToPath(new URL("../..", import.meta.url));

export const FILL = "kernel void fill(global int *out, int value) { out[get_global_id(0)] = value; }";

/** Asserts that `call` throws the WebCLException `name`, with a message that matches `pattern`. */
export function throws(name, call, pattern = /./) {
  assert.throws(call, (error) => {
    assert.ok(error instanceof WebCLException, `${call} threw ${error}`);
    assert.equal(error.name, name, `${call} threw ${error}`);
    assert.match(error.message, pattern);
    return true;
  }, `${call} should throw ${name}`);
}

/** A WebCL of the test's own with a context and a queue, all released when the test ends. */
export function open(t, { extensions = [], properties = 0, ...options } = {}) {
  // A limit that is never reached must change nothing.
  const webcl = createWebCL({ timeLimit: process.env.WEBCL_ISOLATE === "1" ? 600_000 : undefined, ...options });
  t.after(() => {
    webcl.releaseAll();
    webcl.close();
  });
  const [device] = webcl.getPlatforms()[0].getDevices();
  for (const name of extensions) assert.ok(device.enableExtension(name), `the device lacks ${name}`);
  const context = webcl.createContext(device);
  const queue = context.createCommandQueue(device, properties);

  return {
    webcl,
    device,
    context,
    queue,
    /** A buffer of so many zero bytes, or with the contents of an array. */
    buffer: (data) =>
      typeof data === "number"
        ? context.createBuffer(WebCL.MEM_READ_WRITE, data)
        : context.createBuffer(WebCL.MEM_READ_WRITE, data.byteLength, data),
    /** An image with four bytes to a pixel. */
    image: (width, height, data) => context.createImage(WebCL.MEM_READ_WRITE, { width, height }, data),
    build(source, buildOptions) {
      const program = context.createProgram(source);
      program.build(null, buildOptions);
      return program;
    },
    contents(buffer, Type = Uint8Array) {
      const array = new Type(buffer.getInfo(WebCL.MEM_SIZE) / Type.BYTES_PER_ELEMENT);
      queue.enqueueReadBuffer(buffer, true, 0, array.byteLength, array);
      return [...array];
    },
    marker() {
      const event = new WebCLEvent();
      queue.enqueueMarker(event);
      return event;
    },
  };
}

export function released(object) {
  object.release();
  return object;
}

export function setArgs(kernel, ...args) {
  args.forEach((arg, index) => kernel.setArg(index, arg));
  return kernel;
}

/** The bytes 0, 1, 2 and so on. */
export function ramp(length) {
  return Uint8Array.from({ length }, (_, i) => i);
}

export function finished(queue) {
  return new Promise((resolve) => queue.finish(resolve));
}

/** Runs Node, and returns what it printed. It must exit by itself, with `status`. */
export function node(args, { status = 0, cwd = packageRoot, env = {} } = {}) {
  const child = spawnSync(process.execPath, args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: "utf8",
    timeout: 600_000,
  });
  assert.equal(child.status, status, `${child.error ?? child.signal ?? ""}\n${child.stdout}\n${child.stderr}`);
  return (status === 0 ? child.stdout : child.stdout + child.stderr).trim();
}
