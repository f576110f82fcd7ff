__kernel void table_lookup(__global const float *in, ulong in_size,
                           __global float *out, ulong out_size,
                           __global const float *curve, ulong curve_size, int entries, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;

    float position = LOAD(in, i) * (entries - 1);
    int below = (int)position;
    float t = position - below;
    float value = (1.0f - t) * LOAD(curve, below) + t * LOAD(curve, below + 1);
    STORE(out, i, value);
}
