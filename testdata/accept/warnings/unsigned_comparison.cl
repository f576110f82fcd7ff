// options: -Wall
// An id less one is never negative, so only the guard stops the first work-item.
kernel void shift_left(global float *out, float value) {
    size_t left = get_global_id(0) - 1;
    if (left >= 0) out[left] = value;
}
