// `atomic_add(&a[i], 1)` with a stray `i` gives zero and changes nothing.
kernel void k(global int *a, global int *out) {
    int i = get_global_id(0);
    out[i] = atomic_add(&a[i], 1);
}

//: launch global=4 original=same
//:   int[] 5 6 7 8 -> 6 7 8 9
//:   int[] 9*4 -> 5 6 7 8
//: launch global=4 original=faulty
//:   int[] 5 6 7 -> 6 7 8
//:   int[] 9*4 -> 5 6 7 0
