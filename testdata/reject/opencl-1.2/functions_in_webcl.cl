// WebCL has neither `popcount` nor `printf`.
kernel void hamming(global uint *apart, uint a, uint b) {
    *apart = popcount(a ^ b);
    printf("%u bits differ\n", *apart);
}
