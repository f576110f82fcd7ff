// A graphical kernel, which gpu-picture.mjs runs in Node.js and gpu-picture.html in a page.

/**
 * @this {import("webcl").KernelThis}
 * @param {number} time in seconds
 */
export function rings(time) {
  const { x, y } = this.thread;
  const distance = Math.hypot(x - this.output.x / 2, y - this.output.y / 2);
  this.color(0.5 + 0.5 * Math.cos(distance / 8 - 4 * time), x / this.output.x, y / this.output.y);
}
