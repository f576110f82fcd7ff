// options: --std CL1.2
// In OpenCL C 1.2, a pragma for a vendor's extension, or for all, is only a warning.
#pragma OPENCL EXTENSION cl_nv_pragma_unroll : enable
#pragma OPENCL EXTENSION all : enable

kernel void start(global int *state) { *state = 1; }
