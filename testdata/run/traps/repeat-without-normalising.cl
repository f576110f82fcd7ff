// OpenCL leaves this sampler undefined. It clamps to the edge.
constant sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;

kernel void k(global float *out, read_only image2d_t image, global const float *at) {
    int i = get_global_id(0);
    out[i] = read_imagef(image, sampler, (float2)(at[i], 0.5f)).x;
}

//: launch global=5
//:   float[] 9*5 -> 1 2 2 1 2
//:   image FLOAT 2x1 float[] 1*4 2*4
//:   float[] 0.5 1.5 2.5 -7.5 30000
