// Signed arithmetic is done in the unsigned type, unless it is proven not to overflow.
kernel void advance(global int *out, int seed, short step) {
    out[0] = -(seed * 1103515245 + 12345);
    out[1] = step * 4 + 1;
}
