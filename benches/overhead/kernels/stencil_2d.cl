// One step of the heat equation. Edge cells are their own neighbours.
kernel void stencil_2d(global const float *restrict src, global float *restrict dst,
                       int width, int height, float rate)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    int west = max(x - 1, 0), east = min(x + 1, width - 1);
    int north = max(y - 1, 0), south = min(y + 1, height - 1);

    float centre = src[y * width + x];
    float around = src[y * width + west] + src[y * width + east]
                 + src[north * width + x] + src[south * width + x];
    dst[y * width + x] = centre + rate * (around - 4.0f * centre);
}
