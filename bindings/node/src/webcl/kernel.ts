import type { Answer } from "./constants";
import type { WebCLContext } from "./context";
import { refuse, toUint } from "./convert";
import type { WebCLBuffer, WebCLImage } from "./memory";
import { release, toHandle, tryHandle, WebCLObject } from "./object";
import type { WebCLDevice } from "./platform";
import type { WebCLProgram } from "./program";
import type { WebCLSampler } from "./sampler";

/** A kernel's parameter, as its author declared it. */
export interface WebCLKernelArgInfo {
  name: string;
  /** Such as `uint4` or `image2d_t`; for a pointer, the type that it points to. */
  typeName: string;
  addressQualifier: "global" | "local" | "constant" | "private";
  accessQualifier: "read_only" | "write_only" | "none";
}

interface KernelInfo {
  KERNEL_CONTEXT: WebCLContext;
  KERNEL_FUNCTION_NAME: string;
  KERNEL_PROGRAM: WebCLProgram;
}

interface WorkGroupInfo {
  KERNEL_COMPILE_WORK_GROUP_SIZE: number[];
}

/** A kernel function, with the arguments for its next launch. */
export class WebCLKernel extends WebCLObject {
  getInfo<Name extends number>(name: Name): Answer<Name, KernelInfo> {
    return toHandle(this, "WebCLKernel").query(name);
  }

  /** `device` may be null if the kernel has only one. */
  getWorkGroupInfo<Name extends number>(device: WebCLDevice | null, name: Name): Answer<Name, WorkGroupInfo> {
    const kernel = toHandle(this, "WebCLKernel");
    const deviceId = device == null ? null : kernel.idOf(device, "WebCLDevice", "device");
    return kernel.resolve(kernel.host.call("work_group_info", kernel.id, deviceId, toUint(name, "name")));
  }

  getArgInfo(index: number): WebCLKernelArgInfo {
    const kernel = toHandle(this, "WebCLKernel");
    return kernel.host.call("arg_info", kernel.id, toUint(index, "index", "INVALID_ARG_INDEX")) as WebCLKernelArgInfo;
  }

  /**
   * Sets an argument. A scalar or vector is a typed array of its element type and width, and local
   * memory is a `Uint32Array` that holds its size in bytes.
   */
  setArg(index: number, value: WebCLBuffer | WebCLImage | WebCLSampler | ArrayBufferView): void {
    const kernel = toHandle(this, "WebCLKernel");
    const position = toUint(index, "index", "INVALID_ARG_INDEX");
    if (ArrayBuffer.isView(value)) return void kernel.host.callWith(value, "set_arg_value", kernel.id, position);

    const kind = tryHandle(value)?.kind;
    if (kind !== "WebCLBuffer" && kind !== "WebCLImage" && kind !== "WebCLSampler") {
      refuse(value, "value", "a buffer, an image, a sampler or a typed array such as Float32Array.of(1)", "INVALID_ARG_VALUE");
    }
    kernel.host.call("set_arg_object", kernel.id, position, kernel.idOf(value, kind, "value"));
  }

  release(): void {
    release(this, "WebCLKernel");
  }
}
