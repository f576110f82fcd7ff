// These return their value, and drop the stray store.
kernel void k(global float *out, global float *f, global int *n, int i) {
    float own[1] = {9.0f};
    out[0] = fract(2.75f, f + i);
    out[1] = modf(5.25f, f + 1 + 2 * i);
    out[2] = sincos(0.0f, own + i) + own[0];
    out[3] = frexp(24.0f, n + 3 * i);
    out[4] = remquo(13.0f, 4.0f, n + 1 + 2 * i);
    out[5] = round(lgamma_r(3.0f, n + 2 + i));
}

//: launch original=same
//:   float[] 9*6 -> 0.75 0.25 1 0.75 1 1
//:   float[] 7 7 -> 2 5
//:   int[] 7*3 -> 5 3 ?
//:   int 0
//: launch
//:   float[] 9*6 -> 0.75 0.25 9 0.75 1 1
//:   float[] 7 7
//:   int[] 7*3
//:   int 2
