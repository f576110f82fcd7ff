import { schedule } from "./callbacks";
import type { Answer } from "./constants";
import type { WebCLContext } from "./context";
import { isSequence, toCoordinates, toList, toOptionalCallback, toSize, toSizes, toUint } from "./convert";
import type { WebCLCallback, WebCLEvent } from "./event";
import { toFault, type WebCLFault } from "./fault";
import { reportEndedFaults, takeFaults, watchFaults } from "./fault-log";
import type { WebCLKernel } from "./kernel";
import type { WebCLBuffer, WebCLImage } from "./memory";
import type { Events, Id } from "./messages";
import { Handle, release, toHandle, toHandles, tryHandle, WebCLObject } from "./object";
import type { WebCLDevice } from "./platform";
import { deliverReads } from "./reads";
import { bufferRegion, imageRegion, read, rectRegion, toRect, write } from "./transfer";

type Sizes = Iterable<number>;
type WaitList = Iterable<WebCLEvent> | null;

interface QueueInfo {
  QUEUE_CONTEXT: WebCLContext;
  QUEUE_DEVICE: WebCLDevice;
}

function toGroupSize(localWorkSize: unknown): number[] {
  return toList(localWorkSize, "localWorkSize", "INVALID_WORK_GROUP_SIZE", (size, what) =>
    toSize(size, what, "INVALID_WORK_ITEM_SIZE"),
  );
}

function toWaitList(queue: Handle, eventWaitList: unknown): Id[] {
  return queue.ownAll(toHandles(eventWaitList, "WebCLEvent", "eventWaitList", "INVALID_EVENT_WAIT_LIST"), "eventWaitList");
}

/** The event that a command of `queue` is to fill in. */
function toEmptyEvent(queue: Handle, value: unknown): Id {
  const event = toHandle(value, "WebCLEvent", "event");
  const id = queue.own(event, "event", "INVALID_EVENT");
  if (!event.related.includes(queue)) event.related.push(queue);
  return id;
}

function toEvents(queue: Handle, eventWaitList: unknown, event: unknown): Events {
  return {
    waitList: eventWaitList == null ? [] : toWaitList(queue, eventWaitList),
    event: event == null ? undefined : toEmptyEvent(queue, event),
  };
}

/** An event that the program never sees, for the commands enqueued so far. */
function ownMarker(queue: Handle): Handle {
  const event = Handle.ofEmptyEvent().join(queue.host);
  queue.host.call("marker", queue.id, event.id);
  return event;
}

/**
 * Sends commands to one device.
 *
 * A command starts after the events of its `eventWaitList`, and reports its progress through
 * `event`, a new `WebCLEvent`. Origins and regions have three elements for buffers, the first in
 * bytes, and two for images, in pixels. A pitch of zero means tightly packed.
 */
export class WebCLCommandQueue extends WebCLObject {
  enqueueCopyBuffer(
    srcBuffer: WebCLBuffer,
    dstBuffer: WebCLBuffer,
    srcOffset: number,
    dstOffset: number,
    numBytes: number,
    eventWaitList?: WaitList,
    event?: WebCLEvent | null,
  ): void {
    const queue = toHandle(this, "WebCLCommandQueue");
    queue.host.call(
      "copy_buffer",
      queue.id,
      queue.idOf(srcBuffer, "WebCLBuffer", "srcBuffer"),
      queue.idOf(dstBuffer, "WebCLBuffer", "dstBuffer"),
      toSize(srcOffset, "srcOffset"),
      toSize(dstOffset, "dstOffset"),
      toSize(numBytes, "numBytes"),
      toEvents(queue, eventWaitList, event),
    );
  }

  enqueueCopyBufferRect(
    srcBuffer: WebCLBuffer,
    dstBuffer: WebCLBuffer,
    srcOrigin: Sizes,
    dstOrigin: Sizes,
    region: Sizes,
    srcRowPitch: number,
    srcSlicePitch: number,
    dstRowPitch: number,
    dstSlicePitch: number,
    eventWaitList?: WaitList,
    event?: WebCLEvent | null,
  ): void {
    const queue = toHandle(this, "WebCLCommandQueue");
    queue.host.call(
      "copy_buffer_rect",
      queue.id,
      queue.idOf(srcBuffer, "WebCLBuffer", "srcBuffer"),
      queue.idOf(dstBuffer, "WebCLBuffer", "dstBuffer"),
      toRect("src", srcOrigin, srcRowPitch, srcSlicePitch),
      toRect("dst", dstOrigin, dstRowPitch, dstSlicePitch),
      toCoordinates(region, 3, "region"),
      toEvents(queue, eventWaitList, event),
    );
  }

  enqueueCopyImage(
    srcImage: WebCLImage,
    dstImage: WebCLImage,
    srcOrigin: Sizes,
    dstOrigin: Sizes,
    region: Sizes,
    eventWaitList?: WaitList,
    event?: WebCLEvent | null,
  ): void {
    const queue = toHandle(this, "WebCLCommandQueue");
    queue.host.call(
      "copy_image",
      queue.id,
      queue.idOf(srcImage, "WebCLImage", "srcImage"),
      queue.idOf(dstImage, "WebCLImage", "dstImage"),
      toCoordinates(srcOrigin, 2, "srcOrigin"),
      toCoordinates(dstOrigin, 2, "dstOrigin"),
      toCoordinates(region, 2, "region"),
      toEvents(queue, eventWaitList, event),
    );
  }

  enqueueCopyImageToBuffer(
    srcImage: WebCLImage,
    dstBuffer: WebCLBuffer,
    srcOrigin: Sizes,
    srcRegion: Sizes,
    dstOffset: number,
    eventWaitList?: WaitList,
    event?: WebCLEvent | null,
  ): void {
    const queue = toHandle(this, "WebCLCommandQueue");
    queue.host.call(
      "copy_image_to_buffer",
      queue.id,
      queue.idOf(srcImage, "WebCLImage", "srcImage"),
      queue.idOf(dstBuffer, "WebCLBuffer", "dstBuffer"),
      toCoordinates(srcOrigin, 2, "srcOrigin"),
      toCoordinates(srcRegion, 2, "srcRegion"),
      toSize(dstOffset, "dstOffset"),
      toEvents(queue, eventWaitList, event),
    );
  }

  enqueueCopyBufferToImage(
    srcBuffer: WebCLBuffer,
    dstImage: WebCLImage,
    srcOffset: number,
    dstOrigin: Sizes,
    dstRegion: Sizes,
    eventWaitList?: WaitList,
    event?: WebCLEvent | null,
  ): void {
    const queue = toHandle(this, "WebCLCommandQueue");
    queue.host.call(
      "copy_buffer_to_image",
      queue.id,
      queue.idOf(srcBuffer, "WebCLBuffer", "srcBuffer"),
      queue.idOf(dstImage, "WebCLImage", "dstImage"),
      toSize(srcOffset, "srcOffset"),
      toCoordinates(dstOrigin, 2, "dstOrigin"),
      toCoordinates(dstRegion, 2, "dstRegion"),
      toEvents(queue, eventWaitList, event),
    );
  }

  /** Unless the read blocks, `hostPtr` is filled by the time that the command is known to be complete. */
  enqueueReadBuffer(
    buffer: WebCLBuffer,
    blockingRead: boolean,
    bufferOffset: number,
    numBytes: number,
    hostPtr: ArrayBufferView,
    eventWaitList?: WaitList,
    event?: WebCLEvent | null,
  ): void {
    const queue = toHandle(this, "WebCLCommandQueue");
    const part = bufferRegion(queue, buffer, bufferOffset, numBytes);
    read(queue, part, blockingRead, hostPtr, toEvents(queue, eventWaitList, event));
  }

  enqueueReadBufferRect(
    buffer: WebCLBuffer,
    blockingRead: boolean,
    bufferOrigin: Sizes,
    hostOrigin: Sizes,
    region: Sizes,
    bufferRowPitch: number,
    bufferSlicePitch: number,
    hostRowPitch: number,
    hostSlicePitch: number,
    hostPtr: ArrayBufferView,
    eventWaitList?: WaitList,
    event?: WebCLEvent | null,
  ): void {
    const queue = toHandle(this, "WebCLCommandQueue");
    const device = toRect("buffer", bufferOrigin, bufferRowPitch, bufferSlicePitch);
    const part = rectRegion(queue, buffer, device, toRect("host", hostOrigin, hostRowPitch, hostSlicePitch), region);
    read(queue, part, blockingRead, hostPtr, toEvents(queue, eventWaitList, event));
  }

  enqueueReadImage(
    image: WebCLImage,
    blockingRead: boolean,
    origin: Sizes,
    region: Sizes,
    hostRowPitch: number,
    hostPtr: ArrayBufferView,
    eventWaitList?: WaitList,
    event?: WebCLEvent | null,
  ): void {
    const queue = toHandle(this, "WebCLCommandQueue");
    const part = imageRegion(queue, image, origin, region, hostRowPitch);
    read(queue, part, blockingRead, hostPtr, toEvents(queue, eventWaitList, event));
  }

  /** `hostPtr` is copied before this returns, whether or not the write blocks. */
  enqueueWriteBuffer(
    buffer: WebCLBuffer,
    blockingWrite: boolean,
    bufferOffset: number,
    numBytes: number,
    hostPtr: ArrayBufferView,
    eventWaitList?: WaitList,
    event?: WebCLEvent | null,
  ): void {
    const queue = toHandle(this, "WebCLCommandQueue");
    const part = bufferRegion(queue, buffer, bufferOffset, numBytes);
    write(queue, part, blockingWrite, hostPtr, toEvents(queue, eventWaitList, event));
  }

  enqueueWriteBufferRect(
    buffer: WebCLBuffer,
    blockingWrite: boolean,
    bufferOrigin: Sizes,
    hostOrigin: Sizes,
    region: Sizes,
    bufferRowPitch: number,
    bufferSlicePitch: number,
    hostRowPitch: number,
    hostSlicePitch: number,
    hostPtr: ArrayBufferView,
    eventWaitList?: WaitList,
    event?: WebCLEvent | null,
  ): void {
    const queue = toHandle(this, "WebCLCommandQueue");
    const device = toRect("buffer", bufferOrigin, bufferRowPitch, bufferSlicePitch);
    const part = rectRegion(queue, buffer, device, toRect("host", hostOrigin, hostRowPitch, hostSlicePitch), region);
    write(queue, part, blockingWrite, hostPtr, toEvents(queue, eventWaitList, event));
  }

  enqueueWriteImage(
    image: WebCLImage,
    blockingWrite: boolean,
    origin: Sizes,
    region: Sizes,
    hostRowPitch: number,
    hostPtr: ArrayBufferView,
    eventWaitList?: WaitList,
    event?: WebCLEvent | null,
  ): void {
    const queue = toHandle(this, "WebCLCommandQueue");
    const part = imageRegion(queue, image, origin, region, hostRowPitch);
    write(queue, part, blockingWrite, hostPtr, toEvents(queue, eventWaitList, event));
  }

  /** Runs `kernel`, with its present arguments, once for each point of `globalWorkSize`. */
  enqueueNDRangeKernel(
    kernel: WebCLKernel,
    workDim: number,
    globalWorkOffset: Sizes | null,
    globalWorkSize: Sizes,
    localWorkSize?: Sizes | null,
    eventWaitList?: WaitList,
    event?: WebCLEvent | null,
  ): void {
    const queue = toHandle(this, "WebCLCommandQueue");
    const kernelId = queue.idOf(kernel, "WebCLKernel", "kernel");
    // The conformance suite wants WebIDL's `TypeError` here.
    if (!isSequence(globalWorkSize)) throw new TypeError("globalWorkSize must be an array");
    const range = {
      dimensions: toUint(workDim, "workDim", "INVALID_WORK_DIMENSION"),
      offset: globalWorkOffset == null ? undefined : toSizes(globalWorkOffset, "globalWorkOffset", "INVALID_GLOBAL_OFFSET"),
      global: toSizes(globalWorkSize, "globalWorkSize", "INVALID_GLOBAL_WORK_SIZE"),
      local: localWorkSize == null ? undefined : toGroupSize(localWorkSize),
    };
    queue.host.call("launch", queue.id, kernelId, range, toEvents(queue, eventWaitList, event));
    watchFaults(queue);
  }

  /** Fills in `event`, which completes when all earlier commands have. */
  enqueueMarker(event: WebCLEvent): void {
    const queue = toHandle(this, "WebCLCommandQueue");
    queue.host.call("marker", queue.id, toEmptyEvent(queue, event));
  }

  /** Holds later commands back until all earlier ones are complete. */
  enqueueBarrier(): void {
    const queue = toHandle(this, "WebCLCommandQueue");
    queue.host.call("barrier", queue.id);
  }

  /** Holds later commands back until these events are complete. */
  enqueueWaitForEvents(eventWaitList: Iterable<WebCLEvent>): void {
    const queue = toHandle(this, "WebCLCommandQueue");
    queue.host.call("enqueue_wait", queue.id, toWaitList(queue, eventWaitList));
  }

  /** Calls `whenFinished` once all commands so far are complete; without it, blocks until then. */
  finish(whenFinished?: WebCLCallback | null): void {
    const queue = toHandle(this, "WebCLCommandQueue");
    const callback = toOptionalCallback(whenFinished, "whenFinished");
    if (callback) {
      const events = queue.host.call("is_held", queue.id) ? [ownMarker(queue)] : [];
      return schedule({ host: queue.host, callback, owners: [queue], events }, (ticket) => queue.host.call("finish", queue.id, ticket));
    }
    try {
      queue.host.call("finish", queue.id, null);
    } finally {
      deliverReads(queue.host);
    }
  }

  /** Sends the commands so far to the device, without waiting for them. */
  flush(): void {
    const queue = toHandle(this, "WebCLCommandQueue");
    queue.host.call("flush", queue.id);
  }

  /**
   * Our addition, for a `WebCL` made with `reportFaults` or `loopBudget`: what went wrong in the
   * launches that have ended since the last call, oldest first. Those of 64 launches are kept.
   */
  takeFaults(): WebCLFault[] {
    const queue = toHandle(this, "WebCLCommandQueue");
    const faults = takeFaults(queue);
    deliverReads(queue.host);
    return faults.map(toFault);
  }

  getInfo<Name extends number>(name: Name): Answer<Name, QueueInfo> {
    return toHandle(this, "WebCLCommandQueue").query(name);
  }

  /** Commands that are already enqueued still run. */
  release(): void {
    reportEndedFaults(tryHandle(this));
    release(this, "WebCLCommandQueue");
  }
}
