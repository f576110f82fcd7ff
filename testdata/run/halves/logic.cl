// OpenCL C 1.2 takes halves as truths. A negative zero is false, and a NaN is true.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void k(global short4 *masks, global int *out, half4 v) {
    masks[0] = !v;
    masks[1] = v && v.wzyx;
    masks[2] = v || v.yxwz;
    out[0] = !v.x + 2 * (v.y || v.z) + 4 * (v.w && v.x) + 8 * (bool)v.z;
}

//: std CL1.2
//: enable KHR_fp16
//: launch
//:   short[] 9*12 -> -1 -1 0 0  0 0 0 0  0 0 -1 -1
//:   int[] 9 -> 11
//:   half 0x8000 0x0 0x7e00 0x1
