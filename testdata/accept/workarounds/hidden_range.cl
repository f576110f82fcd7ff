// options: --driver pocl
// The offset and the depth of the range are hidden, since PoCL takes them to be small.
kernel void describe(global ulong *out) {
    out[0] = get_global_offset(0);
    out[1] = get_num_groups(2);
}
