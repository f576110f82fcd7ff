/** Reads and writes between host arrays and memory objects, in all their shapes. */

import { toCoordinates, toSize, toView } from "./convert";
import type { Events, Rect, Region, Rows } from "./messages";
import type { Handle } from "./object";
import { deliverReads, readsInto, trackRead, whenFilled } from "./reads";

export function toRect(side: string, origin: unknown, rowPitch: unknown, slicePitch: unknown): Rect {
  return {
    origin: toCoordinates(origin, 3, `${side}Origin`),
    rowPitch: toSize(rowPitch, `${side}RowPitch`),
    slicePitch: toSize(slicePitch, `${side}SlicePitch`),
  };
}

/** @internal */
export function bufferRegion(queue: Handle, buffer: unknown, bufferOffset: unknown, numBytes: unknown): Region {
  const id = queue.idOf(buffer, "WebCLBuffer", "buffer");
  return { span: { buffer: id, offset: toSize(bufferOffset, "bufferOffset"), bytes: toSize(numBytes, "numBytes") } };
}

/** @internal */
export function rectRegion(queue: Handle, buffer: unknown, device: Rect, host: Rect, region: unknown): Region {
  const id = queue.idOf(buffer, "WebCLBuffer", "buffer");
  return { rect: { buffer: id, device, host, size: toCoordinates(region, 3, "region") } };
}

/** @internal */
export function imageRegion(queue: Handle, image: unknown, origin: unknown, region: unknown, hostRowPitch: unknown): Region {
  return {
    image: {
      image: queue.idOf(image, "WebCLImage", "image"),
      origin: toCoordinates(origin, 2, "origin"),
      size: toCoordinates(region, 2, "region"),
      pitch: toSize(hostRowPitch, "hostRowPitch"),
    },
  };
}

/** @internal */
export function read(queue: Handle, region: Region, blocking: unknown, hostPtr: unknown, events: Events): void {
  const { host } = queue;
  const array = toView(hostPtr, "hostPtr");
  if (!blocking) return trackRead({ id: host.callWith(array, "start_read", queue.id, region, events), queue, array });

  const earlier = readsInto(array).length;
  let written: Rows;
  try {
    written = host.callWith(array, "read", queue.id, region, events);
  } finally {
    deliverReads(host);
  }
  // An earlier read has just been copied over this one, which should have had the last word.
  if (readsInto(array).length < earlier) host.callWith(array, "read", queue.id, region, { waitList: [] });
  whenFilled.get(array)?.(written);
}

/** @internal */
export function write(queue: Handle, region: Region, blocking: unknown, hostPtr: unknown, events: Events): void {
  const array = toView(hostPtr, "hostPtr");
  try {
    // The array is copied now, so what earlier reads are to put in it must be there first.
    const earlier = readsInto(array);
    for (const { id, queue: { host } } of earlier) host.call("wait_for_read", id);
    for (const { queue: { host } } of earlier) deliverReads(host);
    queue.host.callWith(array, "write", queue.id, region, events, Boolean(blocking));
  } finally {
    if (blocking) deliverReads(queue.host);
  }
}
