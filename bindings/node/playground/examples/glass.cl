// Rippled glass. Where a pixel comes from depends on a sine, which no proof
// follows, so that one read keeps its check.
kernel void glass(global const uchar4 *in, global uchar4 *out,
                  int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    int shift = 0.1f * min(x, width - 1 - x) * sin(y * 0.15f);
    out[y * width + x] = in[y * width + x + shift];
}
