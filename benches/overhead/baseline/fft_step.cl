float2 complex_mul(float2 a, float2 b)
{
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__kernel void fft_step(__global const float2 *src, ulong src_size,
                       __global float2 *dst, ulong dst_size, int span)
{
    int i = get_global_id(0);
    int pairs = get_global_size(0);
    int k = i & (span - 1);

    float angle = -M_PI_F * k / span;
    float2 even = LOAD(src, i);
    float2 odd = complex_mul(LOAD(src, i + pairs), (float2)(cos(angle), sin(angle)));

    int j = ((i - k) << 1) + k;
    STORE(dst, j, even + odd);
    STORE(dst, j + span, even - odd);
}
