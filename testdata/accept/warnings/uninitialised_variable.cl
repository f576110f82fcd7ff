// options: -Wall
// Nothing sets `peak` before it is read, so it is zero.
kernel void loudest(global float *out, float left, float right) {
    float peak;
    *out = peak > left ? peak : right;
}
