"use strict";
importScripts("kit.js");

const isStrict = (function () {
  return this === undefined;
})();
const [squares, transfers] = [kit.squares(), kit.transfers()];
kit.open().queue.finish(async () => postMessage({ isStrict, squares, transfers, source: await loadKernel("empty.cl") }));
