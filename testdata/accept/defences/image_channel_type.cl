// `read_imagei` gives zero unless the image holds signed integers.
const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void elevation(read_only image2d_t terrain, global int *metres) {
    *metres = read_imagei(terrain, nearest, (int2)(0, 0)).x;
}
