// The hidden zero must cover all 64 bits of a `double`: with the exponent known, `round` still folds.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global int *out, global const uint *in) {
    local int a[4], b[64];
    int t[4] = {1, 2, 3, 4};
    uint i = in[0];
    if (i >= 4) out[1] = t[as_ulong(round((double)NAN))];
    a[i] = 7;
    out[0] = a[in[1]];
    for (uint j = 0; j < 64; j++) out[0] += b[j ^ in[1]];
}

//: enable KHR_fp64
//: launch
//:   int[] 9 9 -> 0 ?
//:   uint[] 40 1
