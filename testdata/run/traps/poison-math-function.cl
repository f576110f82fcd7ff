// A driver's `exp` converts NaN to an integer inside, which is undefined for its compiler.
// The compiler must not conclude that `i < 4` and delete the guard on `a[i]`.
kernel void k(global int *out, global const uint *in) {
    local int a[4], b[64];
    int t[4] = {1, 2, 3, 4};
    uint i = in[0];
    if (i >= 4) out[1] = t[as_uint(exp(NAN))];
    a[i] = 7;
    out[0] = a[in[1]];
    for (uint j = 0; j < 64; j++) out[0] += b[j ^ in[1]];
}

//: launch
//:   int[] 9 9 -> 0 ?
//:   uint[] 40 1
//: launch
//:   int[] 9 9 -> 0 ?
//:   uint[] 0x40000000 1
