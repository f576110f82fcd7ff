// options: --driver pocl
// Work-item functions are asked before the loop.
kernel void fill_column(global float *grid) {
    for (uint y = 0; y < 8; y++) grid[y * get_global_size(0) + get_global_id(0)] = 1;
}
