__kernel void sobel(__global const uchar *in, ulong in_size,
                    __global uchar *out, ulong out_size, int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    int at = y * width + x;
    if (x == 0 || y == 0 || x == width - 1 || y == height - 1) {
        STORE(out, at, 0);
        return;
    }

    int nw = LOAD(in, at - width - 1), n = LOAD(in, at - width), ne = LOAD(in, at - width + 1);
    int w = LOAD(in, at - 1), e = LOAD(in, at + 1);
    int sw = LOAD(in, at + width - 1), s = LOAD(in, at + width), se = LOAD(in, at + width + 1);
    int gx = ne + 2 * e + se - nw - 2 * w - sw;
    int gy = sw + 2 * s + se - nw - 2 * n - ne;
    STORE(out, at, convert_uchar_sat((abs(gx) + abs(gy)) / 4));
}
