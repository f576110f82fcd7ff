import assert from "node:assert/strict";
import { after } from "node:test";
import { GPU } from "webcl";

/** A translation fault throws here, instead of falling back and passing unseen. */
export const device = new GPU({ mode: "gpu" });
export const host = new GPU({ mode: "cpu" });
after(() => device.destroy());

/** Nested plain arrays, for comparing. */
export function plain(value) {
  return typeof value === "object" ? Array.from(value, plain) : value;
}

/** With no tolerance, zeros must agree in sign and NaNs in place. */
export function assertSame(actual, expected, tolerance = 0, path = "result") {
  if (typeof expected === "object") {
    assert.equal(actual?.length, expected.length, `the length of ${path}`);
    for (let i = 0; i < expected.length; i++) assertSame(actual[i], expected[i], tolerance, `${path}[${i}]`);
  } else if (!(tolerance > 0 && Math.abs(actual - expected) <= tolerance * Math.max(1, Math.abs(expected)))) {
    assert.equal(actual, expected, `${path} is ${actual}, not ${expected}`);
  }
}

/** A function that runs `source` on the device and in JavaScript, compares, and gives plain arrays. */
export function bothModes(source, { tolerance = 0, ...settings }) {
  const [onDevice, onHost] = [device, host].map((gpu) => gpu.createKernel(source, settings));
  const run = (...args) => {
    const [actual, expected] = [onDevice(...args), onHost(...args)];
    assert.equal(onDevice.mode, "gpu", onDevice.fallbackReason);
    assert.equal(onHost.mode, "cpu");
    assertSame(actual, expected, tolerance);
    return plain(actual);
  };
  return Object.assign(run, { onDevice });
}

/**
 * Runs many small functions as one kernel, since a build takes far longer than a run. Each is called
 * with every list in `inputs`, in both modes and directly, and all three must agree.
 */
export function compareWithEngine(cases, inputs, { tolerance = 0, precision = "single" } = {}) {
  const names = Object.keys(cases);
  const args = inputs[0].map((_, position) => inputs.map((list) => list[position]));
  const params = args.map((_, position) => `a${position}`);
  const values = params.map((param) => `${param}[this.thread.x]`).join(", ");
  const source = `function (${params}) {
    ${names.map((name, row) => `if (this.thread.y === ${row}) return ${name}(${values});`).join("\n")}
  }`;
  const functions = names.map((name) => ({ name, source: cases[name] }));
  const round = precision === "double" ? Number : Math.fround;
  for (const gpu of [device, host]) {
    const kernel = gpu.createKernel(source, { output: [inputs.length, names.length], functions, precision });
    const rows = kernel(...args);
    assert.equal(kernel.mode, gpu === device ? "gpu" : "cpu", kernel.fallbackReason);
    names.forEach((name, row) =>
      inputs.forEach((list, column) =>
        assertSame(rows[row][column], round(cases[name](...list)), tolerance, `${name}(${list}) on the ${kernel.mode}`),
      ),
    );
  }
}

export function pairs(values) {
  return values.flatMap((a) => values.map((b) => [a, b]));
}

export function matrix(height, width, element) {
  return Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => element(x, y)));
}
