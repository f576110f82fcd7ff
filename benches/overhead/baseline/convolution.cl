float pixel(__global const float *image, ulong image_size, int width, int height, int x, int y)
{
    x = clamp(x, 0, width - 1);
    y = clamp(y, 0, height - 1);
    return LOAD(image, y * width + x);
}

__kernel void convolution(__global const float *image, ulong image_size,
                          __global float *out, ulong out_size,
                          __constant float *mask, ulong mask_size,
                          int width, int height, int radius)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    int side = 2 * radius + 1;
    float sum = 0.0f;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            sum += LOAD(mask, (dy + radius) * side + dx + radius) *
                   pixel(image, image_size, width, height, x + dx, y + dy);
    STORE(out, y * width + x, sum);
}
