// options: --driver unknown
// The load of an index is volatile, so it is not repeated after the barrier; that of a value is not.
kernel void permute(global const uint *to, global float *cells) {
    size_t i = get_global_id(0);
    uint target = to[i];
    float value = cells[i];
    barrier(CLK_GLOBAL_MEM_FENCE);
    cells[target] = value;
}
