__kernel void crossfade(__global const float *from, ulong from_size,
                        __global const float *to, ulong to_size,
                        __global float *out, ulong out_size, float t, unsigned int samples)
{
    const size_t i = get_global_id(0);
    if (i >= samples / 4)
        return;
    float4 a = i < from_size / 16 ? vload4(i, from) : 0;
    float4 b = i < to_size / 16 ? vload4(i, to) : 0;
    if (i < out_size / 16)
        vstore4(mix(a, b, t), i, out);
}
