// options: --std CL1.2
// The layer of an image array is clamped, and `CLK_ADDRESS_NONE` clamps to the edge.
const sampler_t unchecked = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

kernel void pick(image1d_array_t palettes, global int4 *out, int entry, int palette) {
    *out = read_imagei(palettes, unchecked, (int2)(entry, palette));
}
