#define GROUP 256

kernel void scan(global const uint *in, ulong in_size, global uint *out, ulong out_size,
                 global uint *totals, ulong totals_size)
{
    local uint sums[GROUP];
    const ulong sums_size = sizeof(sums);
    ZERO_LOCAL(sums, GROUP);
    barrier(CLK_LOCAL_MEM_FENCE);
    const int lid = get_local_id(0);
    const int gid = get_global_id(0);

    STORE(sums, lid, LOAD(in, gid));
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int offset = 1; offset < GROUP; offset *= 2) {
        uint before = 0;
        if (lid >= offset)
            before = LOAD(sums, lid - offset);
        barrier(CLK_LOCAL_MEM_FENCE);
        STORE(sums, lid, LOAD(sums, lid) + before);
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    STORE(out, gid, LOAD(sums, lid));
    if (lid == GROUP - 1)
        STORE(totals, get_group_id(0), LOAD(sums, lid));
}
