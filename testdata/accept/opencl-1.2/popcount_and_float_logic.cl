// options: --std CL1.2
// OpenCL C 1.2 adds `popcount` to the functions, and floats to the operands of `!` and `&&`.
kernel void score(global uint *out, uint matches, float weight, float penalty) {
    *out = weight && !penalty ? popcount(matches) : 0;
}
