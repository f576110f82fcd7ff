// Only one work-item sets up `a`. Through the pointer, the others must still find zeros in theirs.
kernel void k(global int *out) {
    local ulong where;
    int l = get_local_id(0);
    if (l < 1) { int a[2]; a[0] = 5; where = (ulong)a; }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[l] = ((int *)where)[1];
}

//: launch global=4 local=4
//:   int[] 9*4 -> 0*4
