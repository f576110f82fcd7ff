// options: --enable KHR_fp64
// In WebCL, a literal without a suffix is a `float` before the pragma and a `double` after it.
kernel void rough(global float *out, float metres) { *out = metres * 3.28084; }

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void precise(global float *out, float metres) { *out = metres * 3.28084; }
