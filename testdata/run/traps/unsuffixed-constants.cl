// Without KHR_fp64, `1.0` is a `float`, though the driver has doubles.
kernel void k(global float *out, float big) {
    out[0] = sizeof(1.0);
    out[1] = (big + 1.0) - big;
    out[2] = fmax(big, 1.0) + clamp((float2)(big), 0.0, 1.0).y * 2.0;
    out[3] = 0.1 == 0.1f;
}

//: launch
//:   float[] 9*4 -> 4 0 16777218 1
//:   float 16777216
