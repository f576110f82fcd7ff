import { addon, type Events } from "./addon";
import { schedule } from "./callbacks";
import type { Answer } from "./constants";
import type { WebCLContext } from "./context";
import { isSequence, toCoordinates, toList, toOptionalCallback, toSize, toSizes, toUint } from "./convert";
import type { WebCLCallback, WebCLEvent } from "./event";
import type { WebCLFault } from "./fault";
import type { WebCLKernel } from "./kernel";
import type { WebCLBuffer, WebCLImage } from "./memory";
import { Handle, idsOf, release, toHandle, toHandles, WebCLObject } from "./object";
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

function toWaitList(eventWaitList: unknown): number[] {
  return idsOf(toHandles(eventWaitList, "WebCLEvent", "eventWaitList", "INVALID_EVENT_WAIT_LIST"));
}

/** The event that a command of `queue` is to fill in. */
function toEmptyEvent(queue: Handle, event: unknown): number {
  const { id, related } = toHandle(event, "WebCLEvent", "event");
  if (!related.includes(queue)) related.push(queue);
  return id;
}

function toEvents(queue: Handle, eventWaitList: unknown, event: unknown): Events {
  return {
    waitList: eventWaitList == null ? [] : toWaitList(eventWaitList),
    event: event == null ? undefined : toEmptyEvent(queue, event),
  };
}

/** An event that the program never sees, for the commands enqueued so far. */
function ownMarker(queue: Handle): Handle {
  const event = new Handle("WebCLEvent", addon().createEvent(), []);
  addon().marker(queue.id, event.id);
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
    addon().copyBuffer(
      queue.id,
      toHandle(srcBuffer, "WebCLBuffer", "srcBuffer").id,
      toHandle(dstBuffer, "WebCLBuffer", "dstBuffer").id,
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
    addon().copyBufferRect(
      queue.id,
      toHandle(srcBuffer, "WebCLBuffer", "srcBuffer").id,
      toHandle(dstBuffer, "WebCLBuffer", "dstBuffer").id,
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
    addon().copyImage(
      queue.id,
      toHandle(srcImage, "WebCLImage", "srcImage").id,
      toHandle(dstImage, "WebCLImage", "dstImage").id,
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
    addon().copyImageToBuffer(
      queue.id,
      toHandle(srcImage, "WebCLImage", "srcImage").id,
      toHandle(dstBuffer, "WebCLBuffer", "dstBuffer").id,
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
    addon().copyBufferToImage(
      queue.id,
      toHandle(srcBuffer, "WebCLBuffer", "srcBuffer").id,
      toHandle(dstImage, "WebCLImage", "dstImage").id,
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
    const part = bufferRegion(buffer, bufferOffset, numBytes);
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
    const part = rectRegion(buffer, device, toRect("host", hostOrigin, hostRowPitch, hostSlicePitch), region);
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
    const part = imageRegion(image, origin, region, hostRowPitch);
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
    const part = bufferRegion(buffer, bufferOffset, numBytes);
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
    const part = rectRegion(buffer, device, toRect("host", hostOrigin, hostRowPitch, hostSlicePitch), region);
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
    const part = imageRegion(image, origin, region, hostRowPitch);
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
    const kernelId = toHandle(kernel, "WebCLKernel", "kernel").id;
    // The conformance suite wants WebIDL's `TypeError` here.
    if (!isSequence(globalWorkSize)) throw new TypeError("globalWorkSize must be an array");
    const range = {
      dimensions: toUint(workDim, "workDim", "INVALID_WORK_DIMENSION"),
      offset: globalWorkOffset == null ? undefined : toSizes(globalWorkOffset, "globalWorkOffset", "INVALID_GLOBAL_OFFSET"),
      global: toSizes(globalWorkSize, "globalWorkSize", "INVALID_GLOBAL_WORK_SIZE"),
      local: localWorkSize == null ? undefined : toGroupSize(localWorkSize),
    };
    addon().launch(queue.id, kernelId, range, toEvents(queue, eventWaitList, event));
  }

  /** Fills in `event`, which completes when all earlier commands have. */
  enqueueMarker(event: WebCLEvent): void {
    const queue = toHandle(this, "WebCLCommandQueue");
    addon().marker(queue.id, toEmptyEvent(queue, event));
  }

  /** Holds later commands back until all earlier ones are complete. */
  enqueueBarrier(): void {
    addon().barrier(toHandle(this, "WebCLCommandQueue").id);
  }

  /** Holds later commands back until these events are complete. */
  enqueueWaitForEvents(eventWaitList: Iterable<WebCLEvent>): void {
    addon().enqueueWait(toHandle(this, "WebCLCommandQueue").id, toWaitList(eventWaitList));
  }

  /** Calls `whenFinished` once all commands so far are complete; without it, blocks until then. */
  finish(whenFinished?: WebCLCallback | null): void {
    const queue = toHandle(this, "WebCLCommandQueue");
    const callback = toOptionalCallback(whenFinished, "whenFinished");
    if (callback) {
      const events = addon().isHeld(queue.id) ? [ownMarker(queue)] : [];
      return schedule({ callback, owners: [queue], events }, (ticket) => addon().finish(queue.id, ticket));
    }
    try {
      addon().finish(queue.id, null);
    } finally {
      deliverReads();
    }
  }

  /** Sends the commands so far to the device, without waiting for them. */
  flush(): void {
    addon().flush(toHandle(this, "WebCLCommandQueue").id);
  }

  /**
   * Our addition, for a `WebCL` made with `reportFaults` or `loopBudget`: what went wrong in the
   * launches that have ended since the last call, oldest first. Those of 64 launches are kept.
   */
  takeFaults(): WebCLFault[] {
    const faults = addon().takeFaults(toHandle(this, "WebCLCommandQueue").id);
    deliverReads();
    return faults;
  }

  getInfo<Name extends number>(name: Name): Answer<Name, QueueInfo> {
    return toHandle(this, "WebCLCommandQueue").query(name);
  }

  /** Commands that are already enqueued still run. */
  release(): void {
    release(this, "WebCLCommandQueue");
  }
}
