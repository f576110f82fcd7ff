// options: -Wall
// An unused variable draws a warning unless a comment allows it, and an unused parameter never does.
kernel void clear_row(global float *row, int height) {
    size_t x = get_global_id(0), y = get_global_id(1);
    int spare; // webcl-allow: unused-variable
    row[x] = 0;
}
