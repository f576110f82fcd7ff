// Turns a picture into a comic. One work-item runs for each pixel.
constant uchar shades[4] = { 40, 110, 185, 255 };

float brightness(uchar4 pixel) {
    return dot(convert_float3(pixel.xyz), (float3)(0.3f, 0.6f, 0.1f));
}

kernel void comic(global const uchar4 *in, global uchar4 *out,
                  int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    uchar4 here = in[y * width + x];
    uchar4 right = in[y * width + min(x + 1, width - 1)];
    uchar4 below = in[min(y + 1, height - 1) * width + x];

    float edge = fabs(brightness(here) - brightness(right))
               + fabs(brightness(here) - brightness(below));
    uchar4 flat = (uchar4)(shades[here.x / 64], shades[here.y / 64],
                           shades[here.z / 64], 255);
    out[y * width + x] = edge > 14 ? (uchar4)(20, 20, 30, 255) : flat;
}
