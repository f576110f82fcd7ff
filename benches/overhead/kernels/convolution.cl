float pixel(__global const float *image, int width, int height, int x, int y)
{
    x = clamp(x, 0, width - 1);
    y = clamp(y, 0, height - 1);
    return image[y * width + x];
}

// Convolves with a square mask of side 2 * radius + 1.
__kernel void convolution(__global const float *image, __global float *out,
                          __constant float *mask, int width, int height, int radius)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    int side = 2 * radius + 1;
    float sum = 0.0f;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            sum += mask[(dy + radius) * side + dx + radius] *
                   pixel(image, width, height, x + dx, y + dy);
    out[y * width + x] = sum;
}
