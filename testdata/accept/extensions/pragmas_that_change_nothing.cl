// What is part of OpenCL 1.1 may be enabled, and anything may be disabled.
#pragma OPENCL EXTENSION cl_khr_byte_addressable_store : enable
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_amd_printf : disable
#pragma OPENCL EXTENSION all : disable

kernel void count(global int *visits) { atom_inc(visits); }
