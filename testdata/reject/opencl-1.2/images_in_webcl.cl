// WebCL has no 1D or array images, and reads no image without a sampler.
kernel void grade(read_only image1d_t curve, read_only image2d_array_t frames) {}

kernel void probe(read_only image2d_t frame, global float4 *colour, int2 at) {
    *colour = read_imagef(frame, at);
}
