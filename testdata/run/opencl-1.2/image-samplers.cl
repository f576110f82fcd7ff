// `CLK_ADDRESS_NONE` clamps to the edge, as does the layer of an array under any sampler.
static const sampler_t none = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

kernel void k(global float *o, global const float4 *at, image1d_t a, image1d_array_t b,
              image2d_array_t c, image3d_t d) {
    float4 p = at[get_global_id(0)];
    int4 whole = convert_int4(clamp(p, -99.0f, 99.0f));
    o += 6 * get_global_id(0);
    o[0] = read_imagef(a, none, p.x).x;
    o[1] = read_imagef(b, none, p.xz).x;
    o[2] = read_imagef(c, none, p).x;
    o[3] = read_imagef(d, none, p).x;
    o[4] = read_imagef(c, CLK_FILTER_NEAREST, whole).x;
    o[5] = read_imagef(d, none, whole).x;
    if (get_global_id(0) == 0) o[24] = dot(convert_float4(get_image_dim(d)), (float4)(100, 10, 1, 1000)) + 1000 * get_image_array_size(c);
}

//: std CL1.2
//: launch global=4
//:   float[] 9*25 -> 2 4 4 4 4 4  1 3 3 3 3 3  2 2 2 2 2 2  ?*6  2212
//:   float[] 1.5 0.5 1.25 0  -7 1e30 1e30 0  inf -inf -1e30 NaN  NaN NaN NaN NaN
//:   image1d FLOAT 2 float[] 1*4 2*4
//:   image1d_array FLOAT 2x2 float[] 1*4 2*4 3*4 4*4
//:   image2d_array FLOAT 2x1x2 float[] 1*4 2*4 3*4 4*4
//:   image3d FLOAT 2x1x2 float[] 1*4 2*4 3*4 4*4
