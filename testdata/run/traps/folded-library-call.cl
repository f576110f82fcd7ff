// A driver's maths library may give its compiler poison for a constant NaN or a huge argument.
kernel void k(global int *out) {
    float zero = 0.0f;
    out[0] = isnan(floor(zero / zero));
    out[1] = rint(1e20f) == 1e20f;
    if (ceil(zero / zero) > 0.0f)
        out[2] = 9;
    out[3] = isnan(sin(1.0f / zero)) + get_work_dim();
}

//: launch
//:   int[] 7*4 -> 1 1 7 2
