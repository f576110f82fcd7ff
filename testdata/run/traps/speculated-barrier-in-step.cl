// A barrier in a loop's step is one barrier, even if only some work-items could do without guards.
void wait(local int *t, int l, global int *out) {
    t[l] += 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[l] += t[1 - l];
    barrier(CLK_LOCAL_MEM_FENCE);
}
kernel void k(global int *out, global const int *start, global int *a) {
    local int t[2];
    int l = get_local_id(0), s = start[l];
    for (int i = 0; i < 2; i++, wait(t, l, out))
        if (s >= 0) a[s + i] = 1;
}

//: launch global=2 local=2
//:   int[] 0 0 -> 3 3
//:   int[] 0 -1
//:   int[] 0 0 -> 1 1
