// Values that an array has no room for are dropped.
constant float taps[3] = {0.1f, 0.4f, 0.4f, 0.1f};

kernel void tap(global float *out, uint at) { *out = taps[at]; }
