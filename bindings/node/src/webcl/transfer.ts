/** Reads and writes between host arrays and memory objects, in all their shapes. */

import { addon, type Events, type Rect, type Region } from "./addon";
import { toCoordinates, toSize, toView } from "./convert";
import { type Handle, toHandle } from "./object";
import { deliverReads, readsInto, trackRead } from "./reads";

export function toRect(side: string, origin: unknown, rowPitch: unknown, slicePitch: unknown): Rect {
  return {
    origin: toCoordinates(origin, 3, `${side}Origin`),
    rowPitch: toSize(rowPitch, `${side}RowPitch`),
    slicePitch: toSize(slicePitch, `${side}SlicePitch`),
  };
}

export function bufferRegion(buffer: unknown, bufferOffset: unknown, numBytes: unknown): Region {
  return {
    kind: "span",
    buffer: toHandle(buffer, "WebCLBuffer", "buffer").id,
    offset: toSize(bufferOffset, "bufferOffset"),
    bytes: toSize(numBytes, "numBytes"),
  };
}

export function rectRegion(buffer: unknown, device: Rect, host: Rect, region: unknown): Region {
  const id = toHandle(buffer, "WebCLBuffer", "buffer").id;
  return { kind: "rect", buffer: id, device, host, size: toCoordinates(region, 3, "region") };
}

export function imageRegion(image: unknown, origin: unknown, region: unknown, hostRowPitch: unknown): Region {
  return {
    kind: "image",
    image: toHandle(image, "WebCLImage", "image").id,
    origin: toCoordinates(origin, 2, "origin"),
    size: toCoordinates(region, 2, "region"),
    pitch: toSize(hostRowPitch, "hostRowPitch"),
  };
}

/** @internal */
export function read(queue: Handle, region: Region, blocking: unknown, hostPtr: unknown, events: Events): void {
  const array = toView(hostPtr, "hostPtr");
  if (!blocking) return trackRead(addon().startRead(queue.id, region, events, array), array);

  const earlier = readsInto(array).length;
  try {
    addon().read(queue.id, region, events, array);
  } finally {
    deliverReads();
  }
  // An earlier read has just been copied over this one, which should have had the last word.
  if (readsInto(array).length < earlier) addon().read(queue.id, region, { waitList: [] }, array);
}

/** @internal */
export function write(queue: Handle, region: Region, blocking: unknown, hostPtr: unknown, events: Events): void {
  const array = toView(hostPtr, "hostPtr");
  try {
    // The array is copied now, so what earlier reads are to put in it must be there first.
    const earlier = readsInto(array);
    for (const id of earlier) addon().waitForRead(id);
    if (earlier.length > 0) deliverReads();
    addon().write(queue.id, region, events, Boolean(blocking), array);
  } finally {
    if (blocking) deliverReads();
  }
}
