// A float that is too large and a constant divisor of zero draw warnings without `-Wall`.
#define SPARE_ROWS 0

kernel void initialise(global float *nearest, global int *share, int rows) {
    *nearest = 1e99;
    *share = rows / SPARE_ROWS;
}
