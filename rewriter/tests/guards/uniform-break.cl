// 1,024 work-items in groups of 64, n = 8. The `break` is uniform, so it needs no vote.
kernel void k(global float *a, int n) {
    local float t[64];
    int l = get_local_id(0);
    t[l] = a[get_global_id(0)];
    for (int i = 0; i < n; i++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        float v = t[63 - l];
        if (i == n - 1) break;
        barrier(CLK_LOCAL_MEM_FENCE);
        t[l] = v * 0.5f;
    }
    a[get_global_id(0)] = t[l];
}
