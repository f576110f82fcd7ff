// options: -Wall
// Dimensions count from 0, so the third is 2.
kernel void count_slices(global ulong *depth) { *depth = get_global_size(3); }
