// The host cannot pass any of these.
kernel void blend(
    float *weights,
    global float *global *rows,
    size_t count,
    bool invert
) {}
