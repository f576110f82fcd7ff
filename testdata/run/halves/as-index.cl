// An index made from a half, by value or from its bits, is guarded. Storage functions see what arithmetic stored.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void k(global int *a, global half *h, half at) {
    a[(int)at] = 1;
    a[as_ushort(at)] += 2;
    h[0] = at + at;
    vstore_half(vload_half(0, h) + 1.0f, 1, h);
    h[2] = h[1];
}

//: enable KHR_fp16
//: launch original=same
//:   int[] 0 0 0 -> 1 0 2
//:   half[] 0x0*3 -> 0x0004 0x3c00 0x3c00
//:   half 0x0002
//: launch
//:   int[] 0 0 0 -> 0 0 1
//:   half[] 0x0*3 -> 0x4400 0x4500 0x4500
//:   half 0x4000
//: launch
//:   int[] 0 0 0
//:   half[] 0x0*3 -> 0xfc00 0xfc00 0xfc00
//:   half 0xfbff
