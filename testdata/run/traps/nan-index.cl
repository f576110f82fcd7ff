// A NaN stays a NaN, and an index made from one is checked like any other.
kernel void k(global int *out, global int *a, float zero) {
    float nan = zero / zero;
    out[0] = isnan(nan);
    out[1] = nan != nan;
    if (!(nan < 0.0f) && !(nan >= 4.0f)) a[(int)nan] = 1;
    a[(int)clamp(nan, 0.0f, 3.0f)] = 1;
    out[2] = 1;
}

//: launch
//:   int[] 9*3 -> 1*3
//:   int[] 1*4
//:   float 0
