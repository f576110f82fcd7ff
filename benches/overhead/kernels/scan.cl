#define GROUP 256

// Inclusive prefix sums within each work-group, and each group's total.
kernel void scan(global const uint *in, global uint *out, global uint *totals)
{
    local uint sums[GROUP];
    const int lid = get_local_id(0);
    const int gid = get_global_id(0);

    sums[lid] = in[gid];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int offset = 1; offset < GROUP; offset *= 2) {
        uint before = 0;
        if (lid >= offset)
            before = sums[lid - offset];
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[lid] += before;
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    out[gid] = sums[lid];
    if (lid == GROUP - 1)
        totals[get_group_id(0)] = sums[lid];
}
