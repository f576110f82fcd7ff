import { addon, type Id } from "./addon";
import { keepAlive } from "./callbacks";
import { type Answer, constants } from "./constants";
import { toSize, toText, toUint, toView } from "./convert";
import { WebCLUserEvent } from "./event";
import { toImageDescriptor, WebCLBuffer, WebCLImage, type WebCLImageDescriptor } from "./memory";
import { Handle, release, toHandle, WebCLObject } from "./object";
import type { WebCLDevice } from "./platform";
import { WebCLProgram } from "./program";
import { WebCLCommandQueue } from "./queue";
import { WebCLSampler } from "./sampler";

function toInitialData(hostPtr: unknown): ArrayBufferView | null {
  return hostPtr == null ? null : toView(hostPtr, "hostPtr", "INVALID_HOST_PTR");
}

/** One or more devices, and the objects that they share. */
export class WebCLContext extends WebCLObject {
  /** Makes a buffer that holds a copy of the start of `hostPtr`, or zeros. */
  createBuffer(memFlags: number, sizeInBytes: number, hostPtr?: ArrayBufferView | null): WebCLBuffer {
    const context = toHandle(this, "WebCLContext");
    const flags = toUint(memFlags, "memFlags");
    const size = toSize(sizeInBytes, "sizeInBytes", "INVALID_BUFFER_SIZE");
    const id = addon().createBuffer(context.id, flags, size, toInitialData(hostPtr));
    return new WebCLBuffer(new Handle("WebCLBuffer", id, [context], size));
  }

  /** Makes a queue on `device`, or on any of this context's devices that has the `properties`. */
  createCommandQueue(device?: WebCLDevice | null, properties: number = 0): WebCLCommandQueue {
    const context = toHandle(this, "WebCLContext");
    const deviceId: Id | null = device == null ? null : toHandle(device, "WebCLDevice", "device").id;
    const id = addon().createQueue(context.id, deviceId, toUint(properties, "properties"));
    return new WebCLCommandQueue(new Handle("WebCLCommandQueue", id, [context]));
  }

  /** Makes a 2D image that holds a copy of `hostPtr`, or zeros. */
  createImage(memFlags: number, descriptor: WebCLImageDescriptor, hostPtr?: ArrayBufferView | null): WebCLImage {
    const context = toHandle(this, "WebCLContext");
    const flags = toUint(memFlags, "memFlags");
    const id = addon().createImage(context.id, flags, toImageDescriptor(descriptor), toInitialData(hostPtr));
    return new WebCLImage(new Handle("WebCLImage", id, [context], addon().info(id, constants.MEM_SIZE) as number));
  }

  createProgram(source: string): WebCLProgram {
    const context = toHandle(this, "WebCLContext");
    const id = addon().createProgram(context.id, toText(source, "source"));
    return new WebCLProgram(new Handle("WebCLProgram", id, [context]));
  }

  createSampler(normalizedCoords: boolean, addressingMode: number, filterMode: number): WebCLSampler {
    const context = toHandle(this, "WebCLContext");
    const id = addon().createSampler(
      context.id,
      Boolean(normalizedCoords),
      toUint(addressingMode, "addressingMode"),
      toUint(filterMode, "filterMode"),
    );
    return new WebCLSampler(new Handle("WebCLSampler", id, [context]));
  }

  createUserEvent(): WebCLUserEvent {
    const context = toHandle(this, "WebCLContext");
    return new WebCLUserEvent(new Handle("WebCLEvent", addon().createUserEvent(context.id), [context]));
  }

  getInfo<Name extends number>(name: Name): Answer<Name, { CONTEXT_DEVICES: WebCLDevice[] }> {
    return toHandle(this, "WebCLContext").query(name);
  }

  /** The formats that `createImage` takes with these flags. Their sizes and pitches are zero. */
  getSupportedImageFormats(memFlags: number = constants.MEM_READ_WRITE): Required<WebCLImageDescriptor>[] {
    return addon().imageFormats(toHandle(this, "WebCLContext").id, toUint(memFlags, "memFlags"));
  }

  /** Releases the context, but not the objects made from it. */
  release(): void {
    release(this, "WebCLContext");
  }

  /** Releases the context and every object made from it. */
  releaseAll(): void {
    toHandle(this, "WebCLContext").releaseAll();
    keepAlive();
  }
}
