// `CLK_ADDRESS_NONE` is found even if only `##` spells it.
#define MODE(name) CLK_ADDRESS_##name
#define SAMPLER(mode) (CLK_NORMALIZED_COORDS_FALSE | MODE(mode) | CLK_FILTER_NEAREST)

kernel void fetch(read_only image2d_t image, global float4 *out) {
    const sampler_t nearest = SAMPLER(NONE);
    out[0] = read_imagef(image, nearest, (int2)(0, 0));
}
