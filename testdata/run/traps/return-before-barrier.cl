// PoCL deletes the second test, and then sends every work-item down one branch.
kernel void k(global int *out, int n) {
    int i = get_global_id(0);
    if (i >= n) return;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (i < n) out[i] = 1;
}

//: launch global=16 local=8 original=faulty
//:   int[] 9*5 -> 1*5
//:   int 6
//: launch global=16 local=8
//:   int[] 9*5 -> 1*5
//:   int 5
//: launch global=16 local=8
//:   int[] 9*16 -> 1*11 9*5
//:   int 11
