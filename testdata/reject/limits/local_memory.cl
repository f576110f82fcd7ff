// The `local` variables of a kernel count together.
kernel void multiply(global float *out) {
    local float left[400][400], right[400][400];
    *out = left[0][0] * right[0][0];
}
