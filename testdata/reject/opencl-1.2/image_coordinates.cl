// options: --std CL1.2
// A 1D image takes one coordinate.
kernel void look_up(image1d_t palette, global int4 *colour, int2 at) { *colour = read_imagei(palette, at); }
