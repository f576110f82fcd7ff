// `clamp` and `mul24` are spelt out, since the driver's are undefined for some arguments.
kernel void address(global int *out, int row, int pitch, int first, int last) {
    *out = mul24(clamp(row, first, last), pitch);
}
