// A mask, or the author's own test, keeps an index inside the table, so it has no guard.
constant float dither[4] = {0, 0.5f, 0.75f, 0.25f};

kernel void thresholds(global float *out, int x) {
    out[0] = dither[x & 3];
    if (x >= 0 && x < 4) out[1] = dither[x];
}
