// A scalar may not outrank the vector beside it, and `%` takes no floats.
kernel void wrap(global int4 *cell, global float *angle) {
    *cell = *cell * 0.5f;
    *angle = *angle % 360;
}
