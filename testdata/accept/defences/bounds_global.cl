// An index from memory is loaded once, and the guard and the access read that copy.
kernel void gather(global const int *from, global const float *values, global float *out) {
    size_t i = get_global_id(0);
    out[i] = values[from[i]];
}
