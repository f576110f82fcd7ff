// Edge strength of an 8-bit grey picture. The border is black.
__kernel void sobel(__global const uchar *in, __global uchar *out, int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    int at = y * width + x;
    if (x == 0 || y == 0 || x == width - 1 || y == height - 1) {
        out[at] = 0;
        return;
    }

    int nw = in[at - width - 1], n = in[at - width], ne = in[at - width + 1];
    int w = in[at - 1], e = in[at + 1];
    int sw = in[at + width - 1], s = in[at + width], se = in[at + width + 1];
    int gx = ne + 2 * e + se - nw - 2 * w - sw;
    int gy = sw + 2 * s + se - nw - 2 * n - ne;
    out[at] = convert_uchar_sat((abs(gx) + abs(gy)) / 4);
}
