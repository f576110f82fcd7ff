// options: --driver oclgrind
// The barrier leaves a branch that only some work-items take.
kernel void swap_halves(global float *cells) {
    size_t i = get_local_id(0);
    if (i < 8) {
        float other = cells[i ^ 4];
        barrier(CLK_GLOBAL_MEM_FENCE);
        cells[i] = other;
    }
}
