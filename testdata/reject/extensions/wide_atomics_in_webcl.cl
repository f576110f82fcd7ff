// options: --enable KHR_int64_base_atomics --enable KHR_int64_extended_atomics
// WebCL has no 64-bit atomics, whatever the host enables.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

kernel void count_bytes(global ulong *total, ulong bytes) { atom_add(total, bytes); }
