// options: --driver nvidia
// A stray index is steered to element 0, which is known to exist, and the value is discarded.
constant float gains[3] = {0.5f, 1, 2};

kernel void gain(global float *out, uint setting) { *out = gains[setting]; }
