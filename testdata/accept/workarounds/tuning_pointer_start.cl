// options: --driver nvidia
// The index of a pointer that walks a buffer does not start at a constant.
kernel void ramp(global float *out) {
    global float *next = out;
    for (int i = 0; i < 16; i++) *next++ = i;
}
