int element(global const int *from, int index) {
    return from[index];
}

kernel void shift(global const int *in, global int *out, int by) {
    int i = get_global_id(0);
    out[i + by] = element(in, i + by);
}

kernel void scratch(global int *out, local int *shared) {
    int own[4] = {1, 2, 3, 4};
    size_t i = get_local_id(0);
    shared[i] = own[out[i]];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = i == 0 ? own[4] : shared[i];
}

kernel void early(global int *out, int count) {
    local int shared[4];
    int i = get_local_id(0);
    if (i >= count) return;
    shared[i] = i + 10;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = shared[count - 1 - i];
}

kernel void spin(global int *out) {
    while (out[0] != 0) out[1]++;
}
