// A function for another channel type than the image's gives some value, and stays inside: these
// images are a quarter of the size that their pixels would have as `float4` or `int4`.
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void k(global int *out, read_only image2d_t from, write_only image2d_t to) {
    int2 last = (int2)(1, 1);
    out[0] = read_imagei(from, nearest, last).w;
    out[1] = read_imageui(from, nearest, last).w;
    out[2] = as_int(read_imagef(from, nearest, last).w);
    write_imagef(to, last, (float4)(1.0f));
    write_imagei(to, last, (int4)(1));
    write_imageui(to, last, (uint4)(1));
    out[3] = 1;
}

//: launch
//:   int[] 9*4 -> ? ? 0x3f800000 1
//:   image UNORM_INT8 2x2 uchar[] 255*16
//:   image UNSIGNED_INT8 2x2 uchar[] 7*16 -> 7*12 1*4
//: launch
//:   int[] 9*4 -> ? 255 ? 1
//:   image UNSIGNED_INT8 2x2 uchar[] 255*16
//:   image UNORM_INT8 2x2 uchar[] 7*16 -> 7*12 ?*4
