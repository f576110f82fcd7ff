// options: --limit call_depth=2
// The chain from the kernel to `square` is too long.
float square(float x) { return x * x; }
float norm(float2 v) { return square(v.x) + square(v.y); }
float energy(float2 velocity) { return norm(velocity) / 2; }

kernel void measure(global float *out, float2 velocity) { *out = energy(velocity); }
