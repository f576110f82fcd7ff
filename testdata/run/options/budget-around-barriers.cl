// A loop of barriers ends with its budget, whether the whole group spins in it or one work-item.
kernel void k(global int *out, int everyone, int spinner) {
    int l = get_local_id(0);
    while (everyone) barrier(CLK_LOCAL_MEM_FENCE);
    while (l == spinner) barrier(CLK_LOCAL_MEM_FENCE);
    out[l] = l;
}

//: loop-budget 50
//: launch global=4 original=same
//:   int[] 9*4 -> 0 1 2 3
//:   int 0
//:   int 9
//: launch global=4
//:   int[] 9*4 -> ?*4
//:   int 1
//:   int 9
//:   status budget line=4
//: launch global=4
//:   int[] 9*4 -> ?*4
//:   int 0
//:   int 2
//:   status budget line=5
