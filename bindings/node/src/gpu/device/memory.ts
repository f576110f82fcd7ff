/**
 * A device's buffers: spare ones for reuse, and those that hold the results of `pipeline` kernels.
 *
 * Finalizers only run when the event loop turns, so a loop that never deletes its textures would fill
 * the device. Past a budget, the results used least recently move to the host, where an ordinary
 * collection frees them.
 */

import { WebCL, type WebCLBuffer, type WebCLCommandQueue, type WebCLContext } from "../../webcl";
import { type GridData, product } from "../arrays";
import type { FloatType } from "../emit/code";
import { known } from "../errors";
import { hostResult, type Result } from "../texture";

const MAX_SPARE_BUFFERS = 32;
const MAX_RESIDENT_RESULTS = 1024;
/** However large, this many stay, so that a pipeline's current inputs are never moved. */
const MIN_RESIDENT_RESULTS = 8;

const RESULT_ARRAYS = { float: Float32Array, double: Float64Array, uchar: Uint8ClampedArray };

export interface Buffer {
  readonly handle: WebCLBuffer;
  readonly bytes: number;
}

const forgotten = new FinalizationRegistry<DeviceResult>((result) => result.release());

export class Memory {
  /** Oldest first, as are `resident`. */
  private readonly spare: Buffer[] = [];
  private readonly resident = new Set<DeviceResult>();
  private residentBytes = 0;
  private staging = new ArrayBuffer(0);
  private closed = false;

  constructor(
    private readonly context: WebCLContext,
    readonly queue: WebCLCommandQueue,
    /** In bytes, for spare buffers and for results each. */
    private readonly budget: number,
  ) {}

  take(size: number): Buffer {
    const bytes = Math.max(size, 8);
    const position = this.spare.findLastIndex((buffer) => buffer.bytes === bytes);
    if (position >= 0) return this.spare.splice(position, 1)[0];
    return { handle: this.context.createBuffer(WebCL.MEM_READ_WRITE, bytes), bytes };
  }

  /** The queue is in order, so a buffer may be given back while commands still use it. */
  giveBack(buffer: Buffer): void {
    if (this.closed) return;
    this.spare.push(buffer);
    let bytes = this.spare.reduce((sum, each) => sum + each.bytes, 0);
    while (this.spare.length > MAX_SPARE_BUFFERS || bytes > this.budget) {
      const [oldest] = this.spare.splice(0, 1);
      bytes -= oldest.bytes;
      oldest.handle.release();
    }
  }

  /** Host memory for packing rows, valid until the next call. Fresh pages cost more than the copy. */
  stage(bytes: number): ArrayBuffer {
    if (bytes > this.budget) return new ArrayBuffer(bytes);
    if (this.staging.byteLength < bytes) this.staging = new ArrayBuffer(bytes);
    return this.staging;
  }

  /** Keeps a result until it is released or `owner` is collected. */
  keep(result: DeviceResult, owner: object): void {
    forgotten.register(owner, result, result);
    this.resident.add(result);
    this.residentBytes += result.bytes;
    for (const oldest of this.resident) {
      const isOver = this.residentBytes > this.budget || this.resident.size > MAX_RESIDENT_RESULTS;
      if (!isOver || this.resident.size <= MIN_RESIDENT_RESULTS) break;
      oldest.moveToHost();
    }
  }

  touch(result: DeviceResult): void {
    if (this.resident.delete(result)) this.resident.add(result);
  }

  drop(result: DeviceResult): void {
    forgotten.unregister(result);
    if (this.resident.delete(result)) this.residentBytes -= result.bytes;
  }

  /** Forgets everything; the context releases the buffers. */
  close(): void {
    this.closed = true;
    for (const result of this.resident) result.release();
    this.spare.length = 0;
    this.staging = new ArrayBuffer(0);
  }
}

export class DeviceResult implements Result {
  readonly bytes: number;
  private buffer: Buffer | undefined;
  private moved: Result | undefined;

  /** Its values are undefined until something writes its buffer. */
  constructor(
    private readonly memory: Memory,
    readonly type: FloatType | "uchar",
    readonly shape: readonly number[],
  ) {
    this.bytes = product(shape) * RESULT_ARRAYS[type].BYTES_PER_ELEMENT;
    this.buffer = memory.take(this.bytes);
  }

  /** The buffer, if the result is still in `memory`. */
  bufferIn(memory: Memory): Buffer | undefined {
    if (memory !== this.memory) return undefined;
    memory.touch(this);
    return this.buffer;
  }

  read(): GridData {
    if (!this.buffer) return known(this.moved).read();
    const data = new RESULT_ARRAYS[this.type](product(this.shape));
    this.memory.queue.enqueueReadBuffer(this.buffer.handle, true, 0, this.bytes, data);
    return data;
  }

  copy(): Result {
    if (!this.buffer) return known(this.moved).copy();
    const copy = new DeviceResult(this.memory, this.type, this.shape);
    this.memory.queue.enqueueCopyBuffer(this.buffer.handle, known(copy.buffer).handle, 0, 0, this.bytes);
    return copy;
  }

  clear(): void {
    if (!this.buffer) return known(this.moved).clear();
    this.memory.queue.enqueueWriteBuffer(this.buffer.handle, true, 0, this.bytes, new Uint8Array(this.bytes));
  }

  keepFor(owner: object): void {
    this.memory.keep(this, owner);
  }

  moveToHost(): void {
    const data = this.read();
    this.release();
    this.moved = hostResult({ data, shape: this.shape });
  }

  release(): void {
    this.memory.drop(this);
    if (this.buffer) this.memory.giveBack(this.buffer);
    this.buffer = this.moved = undefined;
  }
}
