inline float2 complex_mul(float2 a, float2 b)
{
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// One radix-2 Stockham pass: joins transforms of length `span`, a power of two.
// There is a work-item for every two points.
__kernel void fft_step(__global const float2 *src, __global float2 *dst, int span)
{
    int i = get_global_id(0);
    int pairs = get_global_size(0);
    int k = i & (span - 1);

    float angle = -M_PI_F * k / span;
    float2 even = src[i];
    float2 odd = complex_mul(src[i + pairs], (float2)(cos(angle), sin(angle)));

    int j = ((i - k) << 1) + k;
    dst[j] = even + odd;
    dst[j + span] = even - odd;
}
