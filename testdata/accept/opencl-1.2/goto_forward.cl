// options: --std CL1.2
// A jump forward becomes a branch.
kernel void reciprocal(global float *out, float x) {
    float result = 0;
    if (x == 0) goto store;
    result = 1 / x;
store:
    *out = result;
}
