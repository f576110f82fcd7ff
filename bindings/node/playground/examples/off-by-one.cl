// Flips the picture, and forgets that the last row is height - 1.
// OpenCL would read other memory. Here the read gives zero, and is reported.
kernel void flip(global const uchar4 *in, global uchar4 *out,
                 int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    out[y * width + x] = in[(height - y) * width + x];
}
