kernel void grid_stride(global const float *in, ulong in_size,
                        global float *out, ulong out_size, float slope, uint n)
{
    for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
        float v = LOAD(in, i);
        STORE(out, i, v > 0.0f ? v : slope * v);
    }
}
