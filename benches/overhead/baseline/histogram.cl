__kernel void histogram(__global const float *samples, ulong samples_size,
                        uint n, float low, float high,
                        __global uint *counts, ulong counts_size,
                        __local uint *bins, ulong bins_size, int bin_count)
{
    ZERO_LOCAL(bins, bins_size / sizeof(uint));
    barrier(CLK_LOCAL_MEM_FENCE);
    int lid = get_local_id(0);
    int group_size = get_local_size(0);

    for (int b = lid; b < bin_count; b += group_size)
        STORE(bins, b, 0);
    barrier(CLK_LOCAL_MEM_FENCE);

    float scale = bin_count / (high - low);
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) {
        float v = LOAD(samples, i);
        if (v >= low && v < high) {
            int b = (int)((v - low) * scale);
            if (INSIDE(bins, b))
                atomic_inc(&bins[b]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int b = lid; b < bin_count; b += group_size) {
        uint count = LOAD(bins, b);
        if (INSIDE(counts, b))
            atomic_add(&counts[b], count);
    }
}
