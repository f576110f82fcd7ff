// Counts samples in [low, high) into local bins, then adds those to the total.
__kernel void histogram(__global const float *samples, uint n, float low, float high,
                        __global uint *counts, __local uint *bins, int bin_count)
{
    int lid = get_local_id(0);
    int group_size = get_local_size(0);

    for (int b = lid; b < bin_count; b += group_size)
        bins[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    float scale = bin_count / (high - low);
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) {
        float v = samples[i];
        if (v >= low && v < high)
            atomic_inc(&bins[(int)((v - low) * scale)]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int b = lid; b < bin_count; b += group_size)
        atomic_add(&counts[b], bins[b]);
}
