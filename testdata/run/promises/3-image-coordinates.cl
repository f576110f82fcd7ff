// No coordinate makes a read leave its image. Every pixel is 1 and the border 0, so any mixture
// of them lies between the two.
kernel void k(global int *out, read_only image2d_t image, sampler_t sampler, global const float *at) {
    int x = get_global_id(0), y = get_global_id(1);
    float4 pixel = read_imagef(image, sampler, (float2)(at[x], at[y]));
    if (!(pixel.x >= 0.0f && pixel.x <= 1.01f)) atomic_inc(out);
    if (x == 0 && y == 0) out[1] = round(pixel.x);
}

//: launch global=8x8
//:   int[] 0 0 -> 0 1
//:   image FLOAT 2x2 float[] 1*16
//:   sampler NORMALIZED_COORDS_FALSE ADDRESS_CLAMP_TO_EDGE FILTER_NEAREST
//:   float[] 0.5 NaN inf -inf 3e38 -3e38 2147483648 -1e-30
//: launch global=8x8
//:   int[] 0 0 -> 0 1
//:   image FLOAT 2x2 float[] 1*16
//:   sampler NORMALIZED_COORDS_FALSE ADDRESS_CLAMP FILTER_LINEAR
//:   float[] 0.5 NaN inf -inf 3e38 -3e38 2147483648 -1e-30
//: launch global=8x8
//:   int[] 0 0 -> 0 1
//:   image FLOAT 2x2 float[] 1*16
//:   sampler NORMALIZED_COORDS_TRUE ADDRESS_REPEAT FILTER_NEAREST
//:   float[] 0.5 NaN inf -inf 3e38 -3e38 2147483648 -1e-30
//: launch global=8x8
//:   int[] 0 0 -> 0 1
//:   image FLOAT 2x2 float[] 1*16
//:   sampler NORMALIZED_COORDS_TRUE ADDRESS_MIRRORED_REPEAT FILTER_LINEAR
//:   float[] 0.5 NaN inf -inf 3e38 -3e38 2147483648 -1e-30
