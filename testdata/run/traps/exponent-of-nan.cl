// The macros are ours and the function is the driver's, which may use other values for them.
kernel void k(global int *out, global const float *x) {
    out[0] = ilogb(x[0]) - FP_ILOGBNAN;
    out[1] = ilogb(x[1]) - FP_ILOGB0;
    out[2] = ilogb(NAN) - FP_ILOGBNAN;
    vstore4(ilogb(vload4(0, x)), 1, out);
}

//: launch
//:   int[] 9*8 -> 0 0 0 9 2147483647 -2147483648 3 -1
//:   float[] NaN 0 -9 0.75
