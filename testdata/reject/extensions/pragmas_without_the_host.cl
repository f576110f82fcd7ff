// A program cannot enable an extension by itself, and its uses draw no further error.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void widen(global half *in, global double *out) { *out = in[0] * in[1]; }
