// `read_imageh` and `write_imageh`, inside an image and past its edge.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void k(global half4 *out, read_only image2d_t from, write_only image2d_t to) {
    int x = get_global_id(0);
    half4 pixel = read_imageh(from, nearest, (int2)(x, 0));
    out[x] = read_imageh(from, nearest, (float2)(x + 0.5f, 0.5f));
    write_imageh(to, (int2)(x, 0), pixel.wzyx * 2.0h);
}

//: enable KHR_fp16
//: launch global=2
//:   half[] 0x0*8 -> 0x3c00 0x4000 0x4200 0xb800 0x3c00 0x4000 0x4200 0xb800
//:   image FLOAT 1x1 float[] 1 2 3 -0.5
//:   image FLOAT 1x1 float[] 0*4 -> -1 6 4 2
//: launch
//:   half[] 0x0*4 -> 0x3c00 0x4000 0x4200 0xb800
//:   image HALF_FLOAT 1x1 half[] 0x3c00 0x4000 0x4200 0xb800
//:   image HALF_FLOAT 1x1 half[] 0x0*4 -> 0xbc00 0x4600 0x4400 0x4000
