// Applies a tone curve to samples in [0, 1), interpolating between its entries.
__kernel void table_lookup(__global const float *in, __global float *out,
                           __global const float *curve, int entries, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;

    float position = in[i] * (entries - 1);
    int below = (int)position;
    float t = position - below;
    out[i] = (1.0f - t) * curve[below] + t * curve[below + 1];
}
