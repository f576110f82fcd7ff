import { addon, type Validation } from "./addon";
import { schedule } from "./callbacks";
import type { Answer } from "./constants";
import type { WebCLContext } from "./context";
import { toOptionalCallback, toText, toUint } from "./convert";
import type { WebCLCallback } from "./event";
import { WebCLKernel } from "./kernel";
import { Handle, idsOf, release, toHandle, toHandles, tryHandle, WebCLObject } from "./object";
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
    return addon().buildInfo(program.id, toHandle(device, "WebCLDevice", "device").id, toUint(name, "name")) as never;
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
    const id = addon().createKernel(program.id, toText(kernelName, "kernelName", "INVALID_KERNEL_NAME"));
    return new WebCLKernel(new Handle("WebCLKernel", id, [program]));
  }

  createKernelsInProgram(): WebCLKernel[] {
    const program = toHandle(this, "WebCLProgram");
    return addon()
      .createKernels(program.id)
      .map((id) => new WebCLKernel(new Handle("WebCLKernel", id, [program])));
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
  const ids = devices == null ? null : idsOf(toHandles(tryHandle(devices) ? [devices] : devices, "WebCLDevice", "devices"));
  const text = toText(options ?? "", "options", "INVALID_BUILD_OPTIONS");
  if (callback) schedule({ callback, owners: [program], events: [] }, (ticket) => addon()[step](program.id, ids, text, ticket));
  else addon()[step](program.id, ids, text, null);
}

function validation(program: unknown): Validation {
  return addon().validation(toHandle(program, "WebCLProgram").id);
}
