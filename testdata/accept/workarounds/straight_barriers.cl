// options: --driver unknown
// No barrier stays under a branch, even one that the whole group takes alike.
kernel void settle(global float *cells, int twice) {
    if (twice) {
        cells[0] = 1;
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    cells[1] = 2;
}
