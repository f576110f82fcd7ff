// options: --std CL1.2
// In OpenCL C 1.2, the pragma of an extension that is not enabled is a warning, and a use is the error.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void widen(global half *in, global double *out) { *out = in[0]; }
