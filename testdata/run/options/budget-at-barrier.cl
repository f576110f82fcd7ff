// One work-item spends its budget early. The group must not part at the barrier.
kernel void k(global int *out, int spinner) {
    local int turn;
    int l = get_local_id(0);
    for (int round = 0; round < 3; round++) {
        while (l == spinner) {}
        if (l == 0) turn = round;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[l] += turn;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

//: loop-budget 50
//: launch global=4 original=same
//:   int[] 0*4 -> 3*4
//:   int 9
//: launch global=4
//:   int[] 0*4 -> ?*4
//:   int 2
//:   status budget line=6
