// options: --driver pocl
// A loop that all work-items run alike goes after a test that seems to part them.
kernel void compound(global float *balance, float rate) {
    float factor = 1;
    for (int year = 0; year < 30; year++) factor *= rate;
    *balance = factor;
}
