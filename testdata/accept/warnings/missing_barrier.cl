// options: -Wall --driver oclgrind
// Each work-item reads what its mirror image wrote, with no barrier between.
kernel __attribute__((reqd_work_group_size(16, 1, 1))) void flip(global float *row) {
    local float copy[16];
    size_t x = get_local_id(0);
    copy[x] = row[x];
    row[x] = copy[15 - x];
}
