/** Runs one call of a kernel on the device. */

import { INT_MAX } from "../analyse/numbers";
import type { InputArray } from "../analyse/values";
import { product } from "../arrays";
import type { Parameter, Precision, Translation } from "../emit";
import type { NumberType } from "../emit/code";
import { DeviceUnavailable } from "../errors";
import type { Call } from "../settings";
import type { Device } from "./device";
import { type Buffer, DeviceResult } from "./memory";
import { inspect, type Operand, upload } from "./operands";
import type { Translator } from "./translator";

/** A call that has been translated and not yet run. */
export interface Launch {
  readonly translation: Translation;
  readonly operands: readonly Operand[];
  readonly output: readonly number[];
  readonly precision: Precision;
}

export function prepare(device: Device, translator: Translator, call: Call): Launch {
  const real = call.precision === "double" ? "double" : "float";
  const precision: Precision = { real, wide: device.hasDoubles ? "double" : "float" };
  const operands = translator.program.inputs.map((slot) => {
    const value = slot.kind === "argument" ? call.args[slot.position] : call.constants.get(slot.name);
    return inspect(value, `the ${slot.kind} \`${slot.name}\``, precision, device.memory);
  });
  const inputs = operands.map(({ input }) => input);
  const hasDoubleArray = inputs.some((input) => input.kind === "input" && input.type === "double");
  if (!device.hasDoubles && (real === "double" || hasDoubleArray)) {
    throw new DeviceUnavailable("double precision needs KHR_fp64, which the device lacks");
  }
  const { output } = call;
  return { translation: translator.translate({ output, inputs }, precision), operands, output, precision };
}

/** The result is on its way when this returns; reading it waits. `user` stands for the kernel. */
export function launch(
  device: Device,
  user: symbol,
  { translation, operands, output, precision }: Launch,
): DeviceResult {
  const { memory } = device;
  const shape = translation.lanes > 0 ? [...output.toReversed(), translation.lanes] : output.toReversed();
  if (product(shape) > INT_MAX) throw new DeviceUnavailable(`the result has more than ${INT_MAX} numbers`);
  const kernel = device.kernel(translation.source, user);

  const target = memory.take(product(shape) * (precision.real === "double" ? 8 : 4));
  const borrowed: Buffer[] = [target];
  const valueOf = (parameter: Parameter): ArrayBufferView | Buffer["handle"] => {
    switch (parameter.kind) {
      case "result":
        return target.handle;
      case "seed":
        return Uint32Array.of(Math.random() * 2 ** 32);
      case "size":
        return Int32Array.of(output[parameter.axis] ?? 1);
      case "extent":
        return Int32Array.of((operands[parameter.input].input as InputArray).shape[parameter.depth]);
      default: {
        const operand = operands[parameter.input];
        if (operand.kind === "scalar") return encode(operand.value, (parameter as { type: NumberType }).type);
        if (operand.kind === "resident") return operand.buffer.handle;
        const buffer = upload(operand, memory);
        borrowed.push(buffer);
        return buffer.handle;
      }
    }
  };

  try {
    translation.parameters.forEach((parameter, index) => kernel.setArg(index, valueOf(parameter)));
    device.launch(kernel, output);
    return new DeviceResult(memory, borrowed.shift(), precision.real, shape);
  } finally {
    for (const buffer of borrowed) memory.giveBack(buffer);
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
