import { type Answer, constants } from "./constants";
import type { WebCLContext } from "./context";
import { refuse, toSize, toUint } from "./convert";
import type { ImageDescriptor } from "./messages";
import { type Kind, release, toHandle, tryHandle, WebCLObject } from "./object";

/** The format and size of an image. */
export interface WebCLImageDescriptor {
  /** `RGBA` by default. */
  channelOrder?: number;
  /** `UNORM_INT8` by default. */
  channelType?: number;
  width?: number;
  height?: number;
  /** The bytes from one row of `hostPtr` to the next; 0 if the rows are packed. */
  rowPitch?: number;
}

/** @internal */
export function toImageDescriptor(value: unknown): ImageDescriptor {
  if (typeof value !== "object" || value === null) refuse(value, "descriptor", "an object", "INVALID_IMAGE_FORMAT_DESCRIPTOR");
  const field = (name: keyof ImageDescriptor, fallback: number, convert: typeof toSize, error: string): number => {
    const given: unknown = (value as WebCLImageDescriptor)[name] ?? fallback;
    // The conformance suite wants "10" refused here, though WebIDL would convert it.
    if (typeof given !== "number") refuse(given, `descriptor.${name}`, "a number", error);
    return convert(given, `descriptor.${name}`, error);
  };
  return {
    channelOrder: field("channelOrder", constants.RGBA, toUint, "INVALID_IMAGE_FORMAT_DESCRIPTOR"),
    channelType: field("channelType", constants.UNORM_INT8, toUint, "INVALID_IMAGE_FORMAT_DESCRIPTOR"),
    width: field("width", 0, toSize, "INVALID_IMAGE_SIZE"),
    height: field("height", 0, toSize, "INVALID_IMAGE_SIZE"),
    rowPitch: field("rowPitch", 0, toSize, "INVALID_IMAGE_SIZE"),
  };
}

interface MemoryInfo {
  MEM_CONTEXT: WebCLContext;
  MEM_ASSOCIATED_MEMOBJECT: WebCLBuffer | null;
}

function kindOf(memory: unknown): Kind {
  return tryHandle(memory)?.kind === "WebCLImage" ? "WebCLImage" : "WebCLBuffer";
}

/** A buffer or an image. */
export class WebCLMemoryObject extends WebCLObject {
  getInfo<Name extends number>(name: Name): Answer<Name, MemoryInfo> {
    return toHandle(this, kindOf(this)).query(name);
  }

  /** Commands that are already enqueued keep the memory until they end. */
  release(): void {
    release(this, kindOf(this));
  }
}

export class WebCLBuffer extends WebCLMemoryObject {
  /** Makes a buffer that shares a part of this one's memory. */
  createSubBuffer(memFlags: number, origin: number, sizeInBytes: number): WebCLBuffer {
    const parent = toHandle(this, "WebCLBuffer");
    const id = parent.host.call(
      "create_sub_buffer",
      parent.id,
      toUint(memFlags, "memFlags"),
      toSize(origin, "origin"),
      toSize(sizeInBytes, "sizeInBytes"),
    );
    return new WebCLBuffer(parent.child("WebCLBuffer", id));
  }
}

export class WebCLImage extends WebCLMemoryObject {
  /** Without a name, gives the image's format and size. */
  override getInfo(): Required<WebCLImageDescriptor>;
  override getInfo<Name extends number>(name: Name): Answer<Name, MemoryInfo>;
  override getInfo(name?: number): unknown {
    const image = toHandle(this, "WebCLImage");
    return name === undefined ? image.host.call("image_descriptor", image.id) : image.query(name);
  }
}
