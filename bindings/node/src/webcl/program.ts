import { schedule } from "./callbacks";
import type { Answer } from "./constants";
import type { WebCLContext } from "./context";
import { toOptionalCallback, toText, toUint } from "./convert";
import type { WebCLCallback } from "./event";
import { WebCLKernel } from "./kernel";
import type { Validation } from "./messages";
import { release, toHandle, toHandles, tryHandle, WebCLObject } from "./object";
import type { WebCLDevice } from "./platform";

interface ProgramInfo {
  PROGRAM_CONTEXT: WebCLContext;
  PROGRAM_DEVICES: WebCLDevice[];
  PROGRAM_SOURCE: string;
}

interface BuildInfo {
  PROGRAM_BUILD_LOG: string;
  PROGRAM_BUILD_OPTIONS: string;
}

/** All of the context's devices if null. */
type Devices = Iterable<WebCLDevice> | WebCLDevice | null;

/** OpenCL C source, and what has been built from it. */
export class WebCLProgram extends WebCLObject {
  getInfo<Name extends number>(name: Name): Answer<Name, ProgramInfo> {
    return toHandle(this, "WebCLProgram").query(name);
  }

  getBuildInfo<Name extends number>(device: WebCLDevice, name: Name): Answer<Name, BuildInfo> {
    const program = toHandle(this, "WebCLProgram");
    const deviceId = program.idOf(device, "WebCLDevice", "device");
    return program.resolve(program.host.call("build_info", program.id, deviceId, toUint(name, "name")));
  }

  /**
   * Validates and rewrites the source. With `whenFinished` that happens on another thread, and the
   * callback runs whether or not it succeeds.
   */
  build(devices?: Devices, options?: string | null, whenFinished?: WebCLCallback | null): void {
    compile("build", this, devices, options, whenFinished);
  }

  createKernel(kernelName: string): WebCLKernel {
    const program = toHandle(this, "WebCLProgram");
    const id = program.host.call("create_kernel", program.id, toText(kernelName, "kernelName", "INVALID_KERNEL_NAME"));
    return new WebCLKernel(program.child("WebCLKernel", id));
  }

  createKernelsInProgram(): WebCLKernel[] {
    const program = toHandle(this, "WebCLProgram");
    return program.host.call("create_kernels", program.id)
      .map((id) => new WebCLKernel(program.child("WebCLKernel", id)));
  }

  release(): void {
    release(this, "WebCLProgram");
  }

  /** `WEBCL_validation_info`: like `build`, but no kernel can be made from the result. */
  validate(devices?: Devices, options?: string | null, whenFinished?: WebCLCallback | null): void {
    compile("validate", this, devices, options, whenFinished);
  }

  /** `WEBCL_validation_info`: zero if the latest validation succeeded, and otherwise negative. */
  getValidationStatus(): number {
    return validation(this).status;
  }

  /** `WEBCL_validation_info`: the errors of the latest validation, if any. */
  getValidationErrors(): string | null {
    return validation(this).errors ?? null;
  }

  /** `WEBCL_validation_info`: the warnings of the latest validation, if any. */
  getValidationWarnings(): string | null {
    return validation(this).warnings ?? null;
  }

  /** `WEBCL_validation_info`: the manifest as JSON, if the latest validation succeeded. */
  getValidationInfo(): string | null {
    return validation(this).info ?? null;
  }

  /** `WEBCL_validation_info`: the rewritten source, if the latest validation succeeded. */
  getValidatedSource(): string | null {
    return validation(this).source ?? null;
  }
}

function compile(step: "build" | "validate", self: unknown, devices: unknown, options: unknown, whenFinished: unknown): void {
  const program = toHandle(self, "WebCLProgram");
  const callback = toOptionalCallback(whenFinished, "whenFinished");
  const list = tryHandle(devices) ? [devices] : devices;
  const ids = list == null ? null : program.ownAll(toHandles(list, "WebCLDevice", "devices"), "devices");
  const text = toText(options ?? "", "options", "INVALID_BUILD_OPTIONS");
  const { host } = program;
  if (callback) schedule({ host, callback, owners: [program], events: [] }, (ticket) => host.call(step, program.id, ids, text, ticket));
  else host.call(step, program.id, ids, text, null);
}

function validation(program: unknown): Validation {
  const { host, id } = toHandle(program, "WebCLProgram");
  return host.call("validation", id);
}
