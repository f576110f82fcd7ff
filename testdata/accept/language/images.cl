// A query, a read through a sampler at program scope, and a write.
const sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void shift(read_only image2d_t in, write_only image2d_t out) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (get_image_channel_order(in) == CLK_RGBA)
        write_imagef(out, at + 1, read_imagef(in, edge, at));
}
