// Wrapping may be dropped for a launch that cannot overflow, but not for the one just past it.
kernel void k(global int *out, int n) {
    int i = get_global_id(0);
    out[i] = i + n > n - 1;
}

//: launch global=4 original=same
//:   int[] 9*4 -> 1*4
//:   int 2147483644
//: launch global=4
//:   int[] 9*4 -> 1*3 0
//:   int 2147483645
//: launch global=4
//:   int[] 9*4 -> 0*4
//:   int -2147483648
