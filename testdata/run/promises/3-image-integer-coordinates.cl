// Past the edge, a read gives the edge or the border, as its sampler says.
kernel void k(global uint *out, read_only image2d_t image, sampler_t sampler, global const int2 *at) {
    out[get_global_id(0)] = read_imageui(image, sampler, at[get_global_id(0)]).x;
}

//: launch global=5 original=same
//:   uint[] 9*5 -> 2 2 1 4 3
//:   image UNSIGNED_INT8 2x2 uchar[] 1*4 2*4 3*4 4*4
//:   sampler NORMALIZED_COORDS_FALSE ADDRESS_CLAMP_TO_EDGE FILTER_NEAREST
//:   int[] 1 0  2 0  -1 -1  1000000 1000000  -1000000 2
//: launch global=5
//:   uint[] 9*5 -> 2 0*4
//:   image UNSIGNED_INT8 2x2 uchar[] 1*4 2*4 3*4 4*4
//:   sampler NORMALIZED_COORDS_FALSE ADDRESS_CLAMP FILTER_NEAREST
//:   int[] 1 0  2 0  -1 -1  2147483647 2147483647  -2147483648 0
