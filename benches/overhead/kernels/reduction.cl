// Leaves one partial sum for each work-group.
__kernel void reduction(__global const float *data, __global float *partial,
                        __local float *scratch, const unsigned int n)
{
    size_t gid = get_global_id(0);
    unsigned int lid = get_local_id(0);

    scratch[lid] = gid < n ? data[gid] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (unsigned int s = get_local_size(0) / 2; s > 0; s >>= 1) {
        if (lid < s)
            scratch[lid] += scratch[lid + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lid == 0)
        partial[get_group_id(0)] = scratch[0];
}
