// A sampler that is computed at run time could have any addressing mode.
kernel void corner(read_only image2d_t photo, global float4 *colour, int flags) {
    const sampler_t chosen = flags;
    *colour = read_imagef(photo, chosen, (int2)(0));
}
