// In bounds for 1,024 work-items in groups of 64, 4,096 bytes of `a` and 256 of `t`.
kernel void k(global float *a, local float *t) {
    int l = get_local_id(0);
    t[l] = a[get_global_id(0)];
    for (int s = 1; s < 64; s *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l % (2 * s) == 0) t[l] += t[l + s];
    }
    if (l == 0) a[get_group_id(0)] = t[0];
}
