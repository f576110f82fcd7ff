// An out-of-range conversion gives some value: one value, which a check can rely on.
kernel void k(global int *out, global int *a, float huge, float nan) {
    a[(int)huge] = a[(uint)-huge] = a[(long)nan] = a[convert_int(huge)] = 1;
    a[convert_int2((float2)(nan, huge)).y] = 1;
    int same = huge;
    out[0] = same == same;
    out[1] = (int)(huge / 1e29f + 0.5f);
    // Here the compiler can see that it is out of range.
    float known = 1e30f;
    if (huge > 0.0f) a[(int)known] = 1;
    if (huge > 0.0f) a[convert_uint(-known)] = 1;
    out[2] = ((int)known | 1) != 0;
}

//: launch
//:   int[] 9*3 -> 1 10 1
//:   int[] 1*2
//:   float 1e30
//:   float NaN
