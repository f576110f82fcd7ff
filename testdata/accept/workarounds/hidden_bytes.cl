// options: --driver nvidia
// Each byte is hidden as it is widened, so that the products are not fused.
kernel void luma(global int *out, uchar4 pixel) { *out = 77 * pixel.x + 29 * pixel.z; }
