// `half` values are guarded like any other.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void k(global half *h, global int *out, int i) {
    half unset;
    h[i] = h[i - 1] + h[0] + unset;
    out[0] = h[i];
}

//: enable KHR_fp16
//: launch
//:   half[] 0x3c00 0x4000 0x0 -> 0x3c00 0x4000 0x4200
//:   int[] 9 -> 3
//:   int 2
//: launch
//:   half[] 0x3c00 0x4000
//:   int[] 9 -> 0
//:   int 2
