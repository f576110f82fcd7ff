// A kernel with only image parameters, and a `const sampler_t` of or-ed flags.
kernel void k(read_only image2d_t from, write_only image2d_t to) {
    const sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    int2 at = (int2)(get_global_id(0), 0);
    write_imagef(to, at, read_imagef(from, sampler, at + (int2)(1, 0)));
}

//: launch global=2 original=same
//:   image FLOAT 2x1 float[] 1 2 3 4 5 6 7 8
//:   image FLOAT 2x1 float[] 0*8 -> 5 6 7 8 5 6 7 8
