/** The shared memory through which the relay hands replies to a thread that is blocked. It is a ring of bytes. */

/** A power of two, so that positions may wrap. */
const CAPACITY = 1 << 20;

/** Places in `control`: the bytes written and read so far, modulo 2^32, and whether the socket has closed. */
export const WRITTEN = 0;
export const READ = 1;
export const CLOSED = 2;

const CONTROL_BYTES = 64;

export class Mailbox {
  readonly control: Int32Array;
  readonly #ring: Uint8Array;

  constructor(readonly memory = new SharedArrayBuffer(CONTROL_BYTES + CAPACITY)) {
    this.control = new Int32Array(memory, 0, CLOSED + 1);
    this.#ring = new Uint8Array(memory, CONTROL_BYTES);
  }

  /** For the reader, between replies. A copy to or from shared memory is several times faster if it is aligned. */
  rewind(): void {
    Atomics.store(this.control, WRITTEN, 0);
    Atomics.store(this.control, READ, 0);
  }

  /** Blocks while the ring is full. */
  write(bytes: Uint8Array): void {
    while (bytes.length > 0) {
      const [written, read] = [Atomics.load(this.control, WRITTEN), Atomics.load(this.control, READ)];
      const start = written & (CAPACITY - 1);
      const count = Math.min(bytes.length, CAPACITY - start, CAPACITY - ((written - read) | 0));
      if (count === 0) Atomics.wait(this.control, READ, read);
      this.#ring.set(bytes.subarray(0, count), start);
      this.#advance(WRITTEN, count);
      bytes = bytes.subarray(count);
    }
  }

  /** Fills `target`. When the ring is empty it calls `wait`, which may return at any time, with the count to outgrow. */
  read(target: Uint8Array, wait: (written: number) => void): void {
    while (target.length > 0) {
      const [written, read] = [Atomics.load(this.control, WRITTEN), Atomics.load(this.control, READ)];
      const start = read & (CAPACITY - 1);
      const count = Math.min(target.length, CAPACITY - start, (written - read) | 0);
      if (count === 0) wait(written);
      target.set(this.#ring.subarray(start, start + count));
      this.#advance(READ, count);
      target = target.subarray(count);
    }
  }

  #advance(place: number, count: number): void {
    Atomics.add(this.control, place, count);
    Atomics.notify(this.control, place);
  }
}
