kernel void stencil_2d(global const float *restrict src, ulong src_size,
                       global float *restrict dst, ulong dst_size,
                       int width, int height, float rate)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    int west = max(x - 1, 0), east = min(x + 1, width - 1);
    int north = max(y - 1, 0), south = min(y + 1, height - 1);

    float centre = LOAD(src, y * width + x);
    float around = LOAD(src, y * width + west) + LOAD(src, y * width + east)
                 + LOAD(src, north * width + x) + LOAD(src, south * width + x);
    STORE(dst, y * width + x, centre + rate * (around - 4.0f * centre));
}
