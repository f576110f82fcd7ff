__constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__constant float weights[3][3] = {
    {-0.0625f, -0.125f, -0.0625f},
    {-0.125f,   1.75f,  -0.125f},
    {-0.0625f, -0.125f, -0.0625f},
};

__kernel void image_sharpen(__read_only image2d_t src, __write_only image2d_t dst)
{
    int2 pos = (int2)(get_global_id(0), get_global_id(1));
    if (pos.x >= get_image_width(dst) || pos.y >= get_image_height(dst))
        return;

    float4 colour = (float4)(0.0f);
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++)
            colour += weights[j][i] * read_imagef(src, nearest, pos + (int2)(i - 1, j - 1));
    write_imagef(dst, pos, colour);
}
