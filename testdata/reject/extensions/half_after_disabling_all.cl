// options: --enable KHR_fp16
// `all : disable` ends every extension.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
float coarse(float x) { return (half)x; }
#pragma OPENCL EXTENSION all : disable
float coarser(float x) { return (half)(x / 2); }
