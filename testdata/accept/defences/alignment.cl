// An access at an offset in bytes must be aligned for its type.
kernel void read_field(global const uchar *packet, global float *out, uint offset) {
    *out = *(global const float *)(packet + offset);
}
