// options: --std CL1.2 --enable KHR_fp64
// In OpenCL C 1.2, `double` does not depend on the pragma, so `disable` leaves it.
#pragma OPENCL EXTENSION cl_khr_fp64 : disable

kernel void widen(global double *out, float x) { *out = x; }
