// options: --driver oclgrind
// A work-item that returns early goes on to the barrier, switched off.
kernel void publish(global float *cells, uint count) {
    size_t i = get_global_id(0);
    if (i >= count) return;
    barrier(CLK_GLOBAL_MEM_FENCE);
    cells[i] = 1;
}
