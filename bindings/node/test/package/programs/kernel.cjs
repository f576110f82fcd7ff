const { GPU } = require("webcl");

const kernel = new GPU({ mode: process.argv[2] }).createKernel(function (values) {
  return values[this.thread.x] * 2;
});
console.log(kernel.setOutput([2])([1, 2]).join(), kernel.mode);
