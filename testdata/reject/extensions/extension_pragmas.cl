#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_amd_fp64 : enable
#pragma OPENCL EXTENSION all : enable
#define ENABLE(name) PRAGMA(OPENCL EXTENSION name : enable)
#define PRAGMA(text) _Pragma(#text)
ENABLE(cl_khr_3d_image_writes)

kernel void scale(global half *a, global double *b) { a[0] *= a[1]; b[0] *= b[1]; }
