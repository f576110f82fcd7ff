// The C library is not there.
kernel void scatter(global float *points, global const float *seeds) {
    memcpy(points, seeds, 12);
    points[3] = rand();
    points[4] = sqrtf(seeds[4]);
}
