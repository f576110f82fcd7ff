// A scalar and an array that may be read before they are written start as zero.
kernel void one_hot(global float *out, uint hot, uint asked) {
    float code[4], bias;
    if (hot == 0) bias = 0.5f;
    code[hot] = 1;
    *out = code[asked] + bias;
}
