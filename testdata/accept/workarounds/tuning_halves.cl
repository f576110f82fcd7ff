// options: --driver nvidia --enable KHR_fp16 --emulate-fp16
// Emulated halves are converted by `vload_half` and `vstore_half`, which the hardware has.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void add(global half *out, half a, half b) { *out = a + b; }
