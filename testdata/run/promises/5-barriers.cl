// Work-items that would skip a barrier go along switched off: first the `then` arm, then the other.
int neighbour(local int *t, int l, int value) {
    t[l] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = t[l ^ 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

kernel void k(global int *branches, global int *loops) {
    local int t[4];
    int l = get_local_id(0);
    if (l & 1) branches[l] = neighbour(t, l, 10 + l);
    else branches[l] = neighbour(t, l, 20 + l);
    for (int round = 0; round < l; round++) loops[l] += neighbour(t, l, round + 1);
}

//: launch global=4
//:   int[] 9*4 -> 11 0 13 0
//:   int[] 0*4 -> 0 20 3 5
