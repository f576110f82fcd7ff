// options: --std CL1.2 --enable KHR_fp16
// `half` is the one extension that needs its pragma in OpenCL C 1.2.
kernel void attenuate(global half *level) { *level /= 2; }
