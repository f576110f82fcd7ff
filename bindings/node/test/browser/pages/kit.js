// What the tests use in pages and workers.

globalThis.kit = {
  open(...extensions) {
    for (const name of extensions) if (!webcl.enableExtension(name)) throw new Error(`no ${name}`);
    const context = webcl.createContext();
    const queue = context.createCommandQueue();
    return {
      context,
      queue,
      buffer: (data) => context.createBuffer(WebCL.MEM_READ_WRITE, data.byteLength, data),
      launch(source, buffer, items) {
        const program = context.createProgram(source);
        program.build();
        const [kernel] = program.createKernelsInProgram();
        kernel.setArg(0, buffer);
        queue.enqueueNDRangeKernel(kernel, 1, null, [items]);
      },
      contents(buffer, Type = Uint8Array) {
        const array = new Type(buffer.getInfo(WebCL.MEM_SIZE) / Type.BYTES_PER_ELEMENT);
        queue.enqueueReadBuffer(buffer, true, 0, array.byteLength, array);
        return [...array];
      },
    };
  },

  /** What `action` throws, as text. */
  thrown(action) {
    try {
      action();
      return "nothing";
    } catch (error) {
      return error instanceof WebCLException ? `${error.name}: ${error.message}` : `foreign ${error}`;
    }
  },

  squares() {
    const { buffer, launch, contents } = kit.open();
    const numbers = buffer(Int32Array.of(1, 2, 3));
    launch("kernel void k(global int *a) { a[get_global_id(0)] *= a[get_global_id(0)]; }", numbers, 3);
    return contents(numbers, Int32Array);
  },

  /** Moves arrays in every shape, and gives what came back. */
  transfers() {
    const { queue, buffer, contents } = kit.open();
    const long = Uint32Array.from({ length: 1_300_001 }, (_, i) => Math.imul(i, 0x9e3779b1));
    const back = new Uint32Array(long.length + 2).fill(7);
    queue.enqueueReadBuffer(buffer(long), true, 0, long.byteLength, back.subarray(1));

    const [small, box, later] = [buffer(Uint8Array.of(1, 2, 3, 4, 5, 6)), new Uint8Array(9).fill(9), new Uint8Array(3)];
    queue.enqueueReadBufferRect(small, true, [1, 0, 0], [1, 1, 0], [2, 2, 1], 3, 0, 3, 0, box);
    queue.enqueueWriteBuffer(small, false, 4, 2, new DataView(Uint8Array.of(0, 50, 60, 70).buffer, 1));
    queue.enqueueReadBuffer(small, false, 3, 2, later);
    queue.finish();
    return {
      long: [back[0], long.every((value, i) => value === back[i + 1]), back.at(-1)],
      box: [...box],
      later: [...later],
      small: contents(small),
      tooShort: kit.thrown(() => queue.enqueueReadBuffer(small, true, 0, 6, later)).split(":")[0],
    };
  },

  /** How many calls of `action` went by request, the slow way. */
  requestsIn(action) {
    const { open } = XMLHttpRequest.prototype;
    let count = 0;
    XMLHttpRequest.prototype.open = function (method, url, ...rest) {
      count += url.includes("/call?");
      open.call(this, method, url, ...rest);
    };
    action();
    XMLHttpRequest.prototype.open = open;
    return count;
  },

  /** Resolves once calls go through the relay. */
  async relayed() {
    while (kit.requestsIn(() => webcl.getPlatforms()) > 0) await new Promise((resolve) => setTimeout(resolve, 20));
  },
};
