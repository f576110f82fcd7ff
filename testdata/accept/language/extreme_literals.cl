// The least `long` can be written as it is printed, and without KHR_fp64 `1.0` is a `float`.
kernel void start_search(global long *best, global float *weight) {
    *best = -9223372036854775808;
    *weight = 1.0;
}
