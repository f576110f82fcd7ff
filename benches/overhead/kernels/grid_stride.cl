// A leaky rectifier over any number of elements, with a launch of fixed size.
kernel void grid_stride(global const float *in, global float *out, float slope, uint n)
{
    for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
        float v = in[i];
        out[i] = v > 0.0f ? v : slope * v;
    }
}
