// options: --driver oclgrind
// Coordinates are made finite before a sampler sees them.
const sampler_t tiled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

kernel void texture(read_only image2d_t bricks, global float4 *colour, float2 uv) {
    *colour = read_imagef(bricks, tiled, uv);
}
