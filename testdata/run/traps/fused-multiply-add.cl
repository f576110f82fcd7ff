// `a * b + c` stays one expression, whose operands may be guarded loads: it is fused exactly when
// the same expression on plain arguments is. Fused, this one is 2^-24; otherwise it is 0.
kernel void k(global int *out, global const float *in, global const int *at, float a, float b, float c) {
    float plain = a * b + c;
    float loaded = in[at[0]] * in[at[1]] + in[at[2]];
    float sum = in[at[2]];
    #pragma unroll
    for (int i = 0; i < 1; i++) sum += in[at[i]] * in[at[i + 1]];
    out[0] = plain == loaded;
    out[1] = plain == sum;
}

//: launch original=same
//:   int[] 9*2 -> 1*2
//:   float[] 0x3f800800 0x3f800800 0xbf801000
//:   int[] 0 1 2
//:   float 0x3f800800
//:   float 0x3f800800
//:   float 0xbf801000
