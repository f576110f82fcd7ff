import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { alias, GPU, input, Texture, utils, webcl, WebCLCommandQueue } from "webcl";
import { device, host, plain } from "./support.mjs";

function double(values) {
  return values[this.thread.x] * 2;
}

for (const [mode, gpu] of [
  ["gpu", device],
  ["cpu", host],
]) {
  describe(`in mode ${mode}`, () => {
    test("the first API", async () => {
      const first = new GPU();
      const add = (a, b) => a + b;
      assert.equal(first.addFunction(add, ["float", "float"], "float"), first);
      const source = function (values) {
        return add(values[this.thread.x], this.constants.offset) + this.dimensions.x;
      };
      const settings = { dimensions: [2], mode, constants: { offset: 0.5 } };
      const kernel = first.createKernel(source, settings);
      assert.equal(kernel.mode, mode);
      assert.deepEqual(kernel([1, 2]), Float32Array.of(3.5, 4.5));
      assert.deepEqual([kernel.mode, kernel.fallbackReason], [mode, null]);
      assert.equal(first.getKernelFunction(), source);
      assert.equal(first.getKernelParamObj(), settings);
      for (const promise of [first.executeKernel([2, 3]), first.execute([2, 3]), kernel.exec([2, 3])]) {
        assert.deepEqual(await promise, Float32Array.of(4.5, 5.5));
      }
      await assert.rejects(first.executeKernel(), /argument 1 of the kernel, `values`, is missing/);
      assert.deepEqual(
        kernel.dimensions([1]).constants({ offset: 1.5 }).loopMaxIterations(1)([1]),
        Float32Array.of(3.5),
      );
      assert.equal(first.createKernel(() => 7, { mode })().length, 1024);
      assert.equal((await first.executeKernel())[1023], 7);
      await first.destroy();
    });

    test("setOutput changes the size at any time", () => {
      const kernel = gpu.createKernel(double).setOutput([2]);
      assert.deepEqual(kernel([0.5, 1]), Float32Array.of(1, 2));
      assert.deepEqual(plain(kernel.setOutput({ x: 1, y: 2 })([0.5, 1])), [[1], [1]]);
      assert.deepEqual(kernel.output, [1, 2]);
    });

    test("constants can be numbers, booleans and arrays, and can change", () => {
      const constants = { count: 2, on: true, weights: [0.5, 0.25, 4] };
      const kernel = gpu.createKernel(
        function () {
          let sum = 0;
          for (let i = 0; i < this.constants.count; i++) sum += this.constants.weights[i];
          return this.constants.on ? sum : -sum;
        },
        { output: [1], constants },
      );
      assert.equal(kernel()[0], 0.75);
      assert.equal(kernel.setConstants({ ...constants, count: 3, on: false })()[0], -4.75);
      assert.equal(kernel.setConstants(constants)()[0], 0.75);
      assert.equal(kernel.mode, mode);
    });

    test("an argument may be an integer in one call and a fraction or a large number in the next", () => {
      const kernel = gpu.createKernel((value, by = 10) => (value * 3) % by, { output: [1] });
      for (const value of [5, 0.5, -7, 2 ** 40 + 1, -(2 ** 40), 5]) assert.equal(kernel(value)[0], (value * 3) % 10);
      assert.equal(kernel.mode, mode);
    });

    test("functions can be added late, replaced, and given to one kernel", async () => {
      const own = new GPU({ mode, functions: [{ name: "inner", source: (x) => x + 1 }] });
      const kernel = own.createKernel("function () { return outer(1); }", { output: [1] });
      own.addFunction("function outer(x) { return inner(x) * 10; }");
      assert.equal(kernel()[0], 20);
      assert.equal(kernel.addFunction((x) => x + 2, { name: "inner" })()[0], 30);
      assert.equal(kernel.setFunctions([])()[0], 20);
      await own.destroy();
    });

    test("double precision", () => {
      const kernel = gpu.createKernel(double, { output: [2], precision: "double" });
      assert.deepEqual(kernel([0.1, 1e200]), Float64Array.of(0.2, 2e200));
      assert.equal(kernel.mode, mode);
      assert.deepEqual(kernel.setPrecision("single")([0.1, 1]), Float32Array.of(0.2, 2));
    });

    test("a pipeline's textures feed any kernel and are never overwritten", () => {
      const step = gpu.createKernel(double, { output: [2], pipeline: true });
      const first = step([0.5, 1]);
      const second = step(first);
      assert.ok(second instanceof Texture);
      assert.deepEqual(step(second).toArray(), Float32Array.of(4, 8));
      assert.deepEqual(first.toArray(), Float32Array.of(1, 2));
      for (const other of [device, host]) {
        assert.deepEqual(other.createKernel(double, { output: [3] })(second), Float32Array.of(4, 8, 0));
      }
      const copy = first.clone();
      first.delete();
      first.delete();
      assert.throws(() => first.toArray(), /deleted/);
      assert.throws(() => step(first), /deleted/);
      assert.deepEqual(copy.toArray(), Float32Array.of(1, 2));
      assert.equal(step.mode, mode);
    });

    test("a texture of arrays has one more dimension", () => {
      const make = gpu.createKernel(function () {
        return [this.thread.x, this.thread.y + 0.5];
      });
      const texture = make.setOutput([3, 2]).setPipeline(true)();
      assert.deepEqual(plain(texture.toArray()[1][2]), [2, 1.5]);
      const sum = gpu.createKernel(function (points) {
        const [x, y] = points[1][this.thread.x];
        return x + y;
      });
      assert.deepEqual(sum.setOutput([4])(texture), Float32Array.of(1.5, 2.5, 3.5, 0));
      assert.equal(sum.mode, mode);
    });

    test("a texture is cleared apart from its clone", () => {
      const texture = gpu.createKernel(double).setDimensions([2]).setOutputToTexture(true).setConstantTypes({})([1, 2]);
      const copy = texture.clone();
      texture.clear();
      const read = gpu.createKernel(double, { output: [2] });
      assert.deepEqual(plain([texture.toArray(), read(texture), read(copy)]), [[0, 0], [0, 0], [4, 8]]);
    });

    test("build gets a kernel ready, and does not run it", () => {
      const endless = gpu.createKernel("function (n) { while (n > 0); return 1; }", { output: [1] });
      assert.equal(endless.built, false);
      endless.build(1);
      assert.deepEqual([endless.built, endless.openclSource !== null, endless(0)[0]], [true, mode === "gpu", 1]);
    });

    test("setFunctions replaces an instance's functions, and alias names them", async () => {
      const own = new GPU({ mode, functions: [function old() {}] });
      const kernel = own.createKernel("function () { return twice(4); }", { output: [1] });
      const twice = alias("twice", (x) => 2 * x);
      assert.deepEqual([twice.name, twice(3), own.setFunctions([twice]), kernel()[0]], ["twice", 6, own, 8]);
      assert.throws(own.createKernel("function () { return old(); }"), /old/);
      await own.destroy();
    });

    test("a parameter that is tested or given a value may be left out", () => {
      for (const body of ["if (b === void 0) b = 2; return a * b;", "return a * (b ?? 2);", "return b === undefined ? 2 * a : a * b;"]) {
        const kernel = gpu.createKernel(`function (a, b) { ${body} }`, { output: [1] });
        assert.deepEqual([kernel(3)[0], kernel(3, 5)[0], kernel.mode], [6, 15, mode]);
        assert.throws(() => kernel(), /`a`, is missing/);
      }
    });

    test("destroy ends kernels and textures", async () => {
      const own = new GPU({ mode });
      const [kept, dropped] = [0, 1].map(() => own.createKernel(double, { output: [2], pipeline: true }));
      const texture = dropped([0.5, 1]);
      kept(texture);
      dropped.destroy();
      assert.throws(() => dropped(texture), /kernel has been destroyed/);
      assert.deepEqual(kept(texture).toArray(), Float32Array.of(2, 4));
      await own.destroy();
      await own.destroy();
      assert.throws(() => kept([1]), /GPU has been destroyed/);
      assert.throws(() => texture.toArray(), /GPU has been destroyed/);
      texture.delete();
    });
  });
}

test("there is WebCL and no WebGL", () => {
  assert.deepEqual([GPU.supportWebCL(), device.supportWebCL(), GPU.isGPUSupported], [true, true, true]);
  assert.deepEqual([GPU.supportWebgl(), device.supportWebgl()], [false, false]);
  assert.deepEqual([device.getWebgl(), device.getCanvas()], [null, null]);
});

test("kernels and the program's own webcl leave each other alone", () => {
  const kernel = device.createKernel(double, { output: [2], precision: "double" });
  kernel([0.5, 1]);
  const program = webcl
    .createContext()
    .createProgram("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\nkernel void k(global double *p) {}");
  assert.throws(() => program.build(), { name: "WEBCL_EXTENSION_NOT_ENABLED" });
  webcl.releaseAll();
  assert.deepEqual(kernel([0.5, 1]), Float64Array.of(1, 2));
});

test("GLSL is refused by name, wherever it is given", () => {
  const native = { name: "divide", source: "float divide(float a, float b) { return a / b; }" };
  for (const nativeFunctions of [[native], { divide: native }]) {
    assert.throws(() => new GPU({ nativeFunctions }), /`nativeFunctions` is not supported: GLSL/);
  }
  assert.throws(() => host.createKernel(double, { nativeFunctions: [native] }), /`nativeFunctions`/);
  for (const target of [host, host.createKernel(double)]) {
    assert.throws(() => target.addNativeFunction(native.name, native.source), /"divide" is GLSL/);
    assert.throws(() => target.setNativeFunctions([native]), /`nativeFunctions`/);
    assert.equal(target.setNativeFunctions([]), target);
  }
  assert.throws(() => host.injectNative(native.source), /`injectedNative`/);
});

test("utils", () => {
  const long = [[1, 2, 3], Float32Array.of(4, 5, 6)];
  const flat = new Float32Array(6);
  utils.flattenTo([long], flat);
  assert.deepEqual(plain(utils.splitArray(flat, 2)), [[1, 2], [3, 4], [5, 6]]);
  assert.deepEqual([...utils.getDimensions(long), ...utils.getDimensions(input(flat, [6]), true)], [3, 2, 6, 1, 1]);
  assert.deepEqual([() => long, function () { return flat; }].map(utils.getMinifySafeName), ["long", "flat"]);
  assert.throws(() => utils.getMinifySafeName(() => 1), /`\(\) => variable`/);
  assert.deepEqual(utils.getArgumentNamesFromString("function f(a /* ) */, b = g(1, 2)) {}"), ["a", "b"]);
  assert.equal(utils.getFunctionNameFromString(String(double)), "double");
});

test("forty sizes of output take one program, and one size of group", (t) => {
  const launch = t.mock.method(WebCLCommandQueue.prototype, "enqueueNDRangeKernel");
  const kernel = device.createKernel(double);
  const sources = new Set();
  for (let size = 50; size < 90; size++) {
    const values = Float32Array.from({ length: size }, (_, x) => x);
    assert.deepEqual(kernel.setOutput([size])(values), values.map((x) => 2 * x));
    sources.add(kernel.openclSource);
  }
  assert.equal(sources.size, 1);
  assert.deepEqual(new Set(launch.mock.calls.map((call) => String(call.arguments[4]))), new Set(["64"]));
});

test("bad settings get errors that name them", async () => {
  const make = (settings) => () => host.createKernel(double, settings);
  assert.throws(() => host.createKernel(), /the kernel must be a function, not undefined/);
  assert.throws(() => host.createKernel("function ( {"), /Unexpected token\n {2}at kernel:1:/);
  assert.throws(() => host.createKernel("() => 1), (() => 2"), /this is not a function/);
  assert.throws(() => new GPU({ mode: "fast" }), /mode must be "auto", "gpu" or "cpu", not "fast"/);
  assert.throws(make([4]), /settings must be an object, not an array/);
  assert.throws(make({ output: 4 }), /output must be \[width, height, depth\]/);
  assert.throws(make({ output: [1, 1, 1, 1] }), /1 to 3 dimensions, not 4/);
  for (const bad of [0, -1, 1.5, NaN, "4"]) assert.throws(make({ output: [bad] }), /whole number above zero/);
  assert.throws(make({ output: [65536, 65536] }), /at most 2147483647 elements/);
  assert.throws(make({ precision: "half" }), /precision must be/);
  assert.throws(make({ constants: 3 }), /constants must be an object/);
  assert.throws(make({ wraparound: true }), /`wraparound` is not supported/);
  assert.throws(() => host.addFunction(() => 1), /needs a name/);
  assert.throws(() => input([1, 2, 3], [2, 2]), /3 elements cannot have the size 2 x 2/);
  await assert.rejects(new GPU().executeKernel(), /call createKernel first/);
});

test("the manual's example and the Game of Life print what they should", () => {
  const cwd = new URL("../..", import.meta.url);
  const run = (...args) => execFileSync(process.execPath, args, { cwd, encoding: "utf8" });
  const [, example] = /```js\n(.*?)```/s.exec(readFileSync(new URL("../../docs/gpu.md", cwd), "utf8"));
  assert.equal(run("-e", example), `${/\/\/ (.*)/.exec(example)[1]}\n`);
  assert.match(run("examples/gpu-life.mjs"), /"gpu":\n(\.{8}\n){4}\.{5}#\.\.\n\.{6}#\.\n\.{4}###\.\n\.{8}\n$/);
});
