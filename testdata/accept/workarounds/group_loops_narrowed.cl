// options: --driver pocl
// The uniform loop stays outside, each step runs only for the work-items that add, and the atomic is plain.
kernel __attribute__((reqd_work_group_size(64, 1, 1))) void sum(global const int *in, global int *out) {
    local int t[64], total;
    int l = get_local_id(0);
    t[l] = in[get_global_id(0)];
    for (int s = 32; s > 1; s >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < s) t[l] += t[l + s];
    }
    if (l < 2) atomic_add(&total, t[l]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0) out[get_group_id(0)] = total;
}
