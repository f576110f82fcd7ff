// The sampler keeps the reads inside the image.
__constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__constant float weights[9] = {
    -0.0625f, -0.125f, -0.0625f,
    -0.125f,   1.75f,  -0.125f,
    -0.0625f, -0.125f, -0.0625f,
};

__kernel void image_sharpen(__read_only image2d_t src, __write_only image2d_t dst)
{
    const ulong weights_size = sizeof(weights);
    int2 pos = (int2)(get_global_id(0), get_global_id(1));
    if (pos.x >= get_image_width(dst) || pos.y >= get_image_height(dst))
        return;

    float4 colour = (float4)(0.0f);
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++)
            colour += LOAD(weights, j * 3 + i) *
                      read_imagef(src, nearest, pos + (int2)(i - 1, j - 1));
    if ((ulong)pos.x < (ulong)get_image_width(dst) && (ulong)pos.y < (ulong)get_image_height(dst))
        write_imagef(dst, pos, colour);
}
