// A kernel returns `void`, and must say so.
kernel float first(global float *values) { return values[0]; }
__kernel clear(global float *values) { values[0] = 0; }
