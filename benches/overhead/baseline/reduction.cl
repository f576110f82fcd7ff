__kernel void reduction(__global const float *data, ulong data_size,
                        __global float *partial, ulong partial_size,
                        __local float *scratch, ulong scratch_size, const unsigned int n)
{
    ZERO_LOCAL(scratch, scratch_size / sizeof(float));
    barrier(CLK_LOCAL_MEM_FENCE);
    size_t gid = get_global_id(0);
    unsigned int lid = get_local_id(0);

    STORE(scratch, lid, gid < n ? LOAD(data, gid) : 0.0f);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (unsigned int s = get_local_size(0) / 2; s > 0; s >>= 1) {
        if (lid < s)
            STORE(scratch, lid, LOAD(scratch, lid) + LOAD(scratch, lid + s));
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lid == 0)
        STORE(partial, get_group_id(0), LOAD(scratch, 0));
}
