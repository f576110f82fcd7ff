// A float that is out of range, or NaN, converts to some integer.
kernel void quantise(global int *bin, global uchar *level, float x) {
    *bin = x;
    *level = convert_uchar_sat_rte(x * 255);
}
