// `long long` is read as `long`, and `rgba` as `xyzw`.
kernel void brightness(global ulong *out, uint4 pixel) {
    unsigned long long sum = pixel.r;
    *out = sum + pixel.y;
}
