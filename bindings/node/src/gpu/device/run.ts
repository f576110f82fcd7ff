/** Runs one call of a kernel on the device. */

import type { WebCLBuffer } from "../../webcl";
import { INT_MAX } from "../analyse/numbers";
import type { InputArray } from "../analyse/values";
import { product } from "../arrays";
import type { Parameter, Precision } from "../emit";
import type { NumberType } from "../emit/code";
import { DeviceUnavailable } from "../errors";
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

/** The result is on its way when this returns; reading it waits. */
export function runOnDevice(device: Device, translator: Translator, call: Call, caller: Caller): DeviceResult {
  const { memory, hasDoubles } = device;
  const { output } = call;
  const isDouble = call.precision === "double";
  if (isDouble && !hasDoubles) throw new DeviceUnavailable("double precision needs KHR_fp64, which the device lacks");
  const precision: Precision = { real: isDouble ? "double" : "float", wide: hasDoubles ? "double" : "float" };

  const held = new Operands(memory, precision);
  let target: Buffer | undefined;
  try {
    const operands = translator.program.inputs.map((slot) => {
      const value = slot.kind === "argument" ? call.args[slot.position] : call.constants.get(slot.name);
      return held.add(value, `the ${slot.kind} \`${slot.name}\``);
    });
    const inputs = operands.map(({ input }) => input);
    const { source, parameters, lanes } = translator.translate({ output, inputs }, precision);
    caller.translated(source);
    const shape = lanes > 0 ? [...output.toReversed(), lanes] : output.toReversed();
    if (product(shape) > INT_MAX) throw new DeviceUnavailable(`the result has more than ${INT_MAX} numbers`);

    const kernel = device.kernel(source, caller.token);
    const buffer = (target = memory.take(product(shape) * (isDouble ? 8 : 4)));
    parameters.forEach((parameter, index) => kernel.setArg(index, argument(parameter, operands, output, buffer)));
    device.launch(kernel, output);
    target = undefined;
    return new DeviceResult(memory, buffer, precision.real, shape);
  } finally {
    if (target) memory.giveBack(target);
    held.release();
  }
}

function argument(
  parameter: Parameter,
  operands: readonly Operand[],
  output: readonly number[],
  result: Buffer,
): ArrayBufferView | WebCLBuffer {
  switch (parameter.kind) {
    case "result":
      return result.handle;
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
