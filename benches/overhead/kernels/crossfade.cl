// Mixes two signals, four samples to a work-item.
__kernel void crossfade(__global const float *from, __global const float *to,
                        __global float *out, float t, unsigned int samples)
{
    const size_t i = get_global_id(0);
    if (i >= samples / 4)
        return;
    float4 a = vload4(i, from);
    float4 b = vload4(i, to);
    vstore4(mix(a, b, t), i, out);
}
