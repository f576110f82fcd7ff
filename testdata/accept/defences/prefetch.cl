// `prefetch` is removed.
kernel void warm(global float *samples, uint ahead) {
    prefetch(samples + ahead, 64);
    *samples = 0;
}
