// options: --std CL1.2 --enable KHR_fp16
// With its pragma, `half` is an arithmetic type in OpenCL C 1.2 too.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void tint(global half4 *pixel, half4 colour) { *pixel = colour * 0.75h; }
