import { keepAlive } from "./callbacks";
import { type Answer, constants } from "./constants";
import { toSize, toText, toUint, toView } from "./convert";
import { WebCLUserEvent } from "./event";
import { reportEndedFaults } from "./fault-log";
import { toImageDescriptor, WebCLBuffer, WebCLImage, type WebCLImageDescriptor } from "./memory";
import { release, toHandle, WebCLObject } from "./object";
import type { WebCLDevice } from "./platform";
import { WebCLProgram } from "./program";
import { WebCLCommandQueue } from "./queue";
import { WebCLSampler } from "./sampler";

function toInitialData(hostPtr: unknown): ArrayBufferView | undefined {
  return hostPtr == null ? undefined : toView(hostPtr, "hostPtr", "INVALID_HOST_PTR");
}

/** One or more devices, and the objects that they share. */
export class WebCLContext extends WebCLObject {
  /** Makes a buffer that holds a copy of the start of `hostPtr`, or zeros. */
  createBuffer(memFlags: number, sizeInBytes: number, hostPtr?: ArrayBufferView | null): WebCLBuffer {
    const context = toHandle(this, "WebCLContext");
    const flags = toUint(memFlags, "memFlags");
    const size = toSize(sizeInBytes, "sizeInBytes", "INVALID_BUFFER_SIZE");
    const id = context.host.callWith(toInitialData(hostPtr), "create_buffer", context.id, flags, size);
    return new WebCLBuffer(context.child("WebCLBuffer", id, size));
  }

  /** Makes a queue on `device`, or on any of this context's devices that has the `properties`. */
  createCommandQueue(device?: WebCLDevice | null, properties: number = 0): WebCLCommandQueue {
    const context = toHandle(this, "WebCLContext");
    const deviceId = device == null ? null : context.idOf(device, "WebCLDevice", "device");
    const id = context.host.call("create_queue", context.id, deviceId, toUint(properties, "properties"));
    return new WebCLCommandQueue(context.child("WebCLCommandQueue", id));
  }

  /** Makes a 2D image that holds a copy of `hostPtr`, or zeros. */
  createImage(memFlags: number, descriptor: WebCLImageDescriptor, hostPtr?: ArrayBufferView | null): WebCLImage {
    const context = toHandle(this, "WebCLContext");
    const flags = toUint(memFlags, "memFlags");
    const format = toImageDescriptor(descriptor);
    const id = context.host.callWith(toInitialData(hostPtr), "create_image", context.id, flags, format);
    const size: number = context.resolve(context.host.call("info", id, constants.MEM_SIZE));
    return new WebCLImage(context.child("WebCLImage", id, size));
  }

  createProgram(source: string): WebCLProgram {
    const context = toHandle(this, "WebCLContext");
    const id = context.host.call("create_program", context.id, toText(source, "source"));
    return new WebCLProgram(context.child("WebCLProgram", id));
  }

  createSampler(normalizedCoords: boolean, addressingMode: number, filterMode: number): WebCLSampler {
    const context = toHandle(this, "WebCLContext");
    const id = context.host.call(
      "create_sampler",
      context.id,
      Boolean(normalizedCoords),
      toUint(addressingMode, "addressingMode"),
      toUint(filterMode, "filterMode"),
    );
    return new WebCLSampler(context.child("WebCLSampler", id));
  }

  createUserEvent(): WebCLUserEvent {
    const context = toHandle(this, "WebCLContext");
    return new WebCLUserEvent(context.child("WebCLEvent", context.host.call("create_user_event", context.id)));
  }

  getInfo<Name extends number>(name: Name): Answer<Name, { CONTEXT_DEVICES: WebCLDevice[] }> {
    return toHandle(this, "WebCLContext").query(name);
  }

  /** The formats that `createImage` takes with these flags. Their sizes and pitches are zero. */
  getSupportedImageFormats(memFlags: number = constants.MEM_READ_WRITE): Required<WebCLImageDescriptor>[] {
    const context = toHandle(this, "WebCLContext");
    return context.host.call("image_formats", context.id, toUint(memFlags, "memFlags"));
  }

  /** Releases the context, but not the objects made from it. */
  release(): void {
    release(this, "WebCLContext");
  }

  /** Releases the context and every object made from it. */
  releaseAll(): void {
    reportEndedFaults();
    toHandle(this, "WebCLContext").releaseAll();
    keepAlive();
  }
}
