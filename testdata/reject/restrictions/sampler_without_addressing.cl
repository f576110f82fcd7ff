// A sampler that names no addressing mode has `CLK_ADDRESS_NONE`.
kernel void centre(read_only image2d_t photo, global float4 *colour) {
    const sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_LINEAR;
    *colour = read_imagef(photo, smooth, (float2)(0.5f));
}
