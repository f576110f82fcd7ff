// options: --enable KHR_fp16 --enable KHR_fp64
// Both extensions, with their constants.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void scale(global half *small, global double *large) {
    small[0] = min(small[0] * M_PI_H, HALF_MAX);
    large[0] = large[0] < HUGE_VAL ? M_PI : DBL_MAX;
}
