/** Runs one call of a kernel on the device. */

import type { WebCLBuffer } from "../../webcl";
import { INT_MAX } from "../analyse/numbers";
import type { InputArray } from "../analyse/values";
import { product } from "../arrays";
import type { Parameter, Precision } from "../emit";
import type { NumberType } from "../emit/code";
import { DeviceUnavailable, known } from "../errors";
import type { Call } from "../settings";
import type { Device } from "./device";
import { type Buffer, DeviceResult } from "./memory";
import { type Operand, Operands } from "./operands";
import type { Translator } from "./translator";

/** The kernel on whose behalf programs are built. */
export interface Caller {
  readonly token: symbol;
  translated(source: string): void;
}

/** Gives a result for each output, which is on its way; reading it waits. A dry run only builds, and gives none. */
export function runOnDevice(device: Device, translator: Translator, call: Call, caller: Caller): DeviceResult[] {
  const { memory, hasDoubles } = device;
  const { program, uses } = translator;
  const { output } = call;
  const isDouble = call.precision === "double";
  if (isDouble && !hasDoubles) throw new DeviceUnavailable("double precision needs KHR_fp64, which the device lacks");
  const precision: Precision = { real: isDouble ? "double" : "float", wide: hasDoubles ? "double" : "float" };

  const held = new Operands(memory, precision);
  const results: DeviceResult[] = [];
  try {
    const operands = program.inputs.map((slot, index) => {
      const value = slot.kind === "argument" ? call.args[slot.position] : call.constants.get(slot.name);
      return held.add(
        value,
        `the ${slot.kind} \`${slot.name}\``,
        uses.precise.has(index) ? precision.wide : precision.real,
      );
    });
    const inputs = operands.map(({ input }) => input);
    const { source, parameters, lanes } = translator.translate({ output, inputs }, precision);
    caller.translated(source);
    const shapes = lanes.map((length) => (length > 0 ? [...output.toReversed(), length] : output.toReversed()));
    if (shapes.some((shape) => product(shape) > INT_MAX))
      throw new DeviceUnavailable(`the result has more than ${INT_MAX} numbers`);

    const built = device.kernel(source, caller.token);
    if (call.isDry) return [];
    for (const shape of shapes) {
      results.push(
        new DeviceResult(memory, program.graphical && results.length === 0 ? "uchar" : precision.real, shape),
      );
    }
    const buffers = results.map((result) => known(result.bufferIn(memory)));
    parameters.forEach((parameter, index) =>
      built.kernel.setArg(index, argument(parameter, operands, output, buffers)),
    );
    device.launch(built, output);
    return results.splice(0);
  } finally {
    for (const unused of results) unused.release();
    held.release();
  }
}

function argument(
  parameter: Parameter,
  operands: readonly Operand[],
  output: readonly number[],
  results: readonly Buffer[],
): ArrayBufferView | WebCLBuffer {
  switch (parameter.kind) {
    case "result":
      return results[parameter.output].handle;
    case "seed":
      return Uint32Array.of(Math.random() * 2 ** 32);
    case "size":
      return Int32Array.of(output[parameter.axis] ?? 1);
    case "extent":
      return Int32Array.of((operands[parameter.input].input as InputArray).shape[parameter.depth]);
    case "buffer":
      return (operands[parameter.input].value as Buffer).handle;
    case "scalar":
      return encode(operands[parameter.input].value as number, parameter.type);
  }
}

function encode(value: number, type: NumberType): ArrayBufferView {
  switch (type) {
    case "int":
      return Int32Array.of(value);
    case "long":
      return Uint32Array.of(value, Math.floor(value / 2 ** 32));
    case "float":
      return Float32Array.of(value);
    case "double":
      return Float64Array.of(value);
  }
}
