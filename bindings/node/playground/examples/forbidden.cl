// WebCL has no goto. Replace it with an if, and the error goes as you type.
kernel void invert(global const uchar4 *in, global uchar4 *out, int width) {
    int x = get_global_id(0), y = get_global_id(1);
    uchar4 pixel = in[y * width + x];
    if (x < width / 2) goto store;
    pixel.xyz = (uchar3)255 - pixel.xyz;
store:
    out[y * width + x] = pixel;
}
