// A driver's own saturating conversion overflows at 2^31. The compiler must not conclude that `i < 4`.
kernel void k(global int *out, global const uint *in) {
    int t[4] = {1, 2, 3, 4};
    uint i = in[0];
    if (i >= 4) out[1] = convert_int_sat_rte(2147483648.0f);
    t[i] = 7;
    out[0] = t[in[1]];
}

//: launch
//:   int[] 9 9 -> 2 2147483647
//:   uint[] 0x40000000 1
