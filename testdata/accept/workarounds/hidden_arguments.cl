// options: --driver pocl
// The argument of `floor` is hidden, so that PoCL cannot fold the call.
kernel void snap(global float *out, float x) { *out = floor(x); }
