// options: -Wall
// `samples` still holds zero at the division.
kernel void average(global uint *out, uint sum) {
    uint samples = 0;
    *out = sum / samples;
}
