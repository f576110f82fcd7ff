// Without KHR_fp16, a `half` can be pointed to and not loaded.
kernel void widen(global const half *in, global float *out) { *out = in[0]; }
