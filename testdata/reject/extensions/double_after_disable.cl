// options: --enable KHR_fp64
// `disable` ends what `enable` began.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
float precise(float x) { return (double)x * x; }
#pragma OPENCL EXTENSION cl_khr_fp64 : disable
float rough(float x) { return (double)x * x; }
