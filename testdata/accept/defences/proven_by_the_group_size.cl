// options: --driver oclgrind
// A required group size bounds the local id, so a tile that the group fills has no guards and is not zeroed.
kernel __attribute__((reqd_work_group_size(32, 1, 1))) void rotate_row(global float *row) {
    local float tile[32];
    size_t x = get_local_id(0);
    tile[x] = row[x];
    barrier(CLK_LOCAL_MEM_FENCE);
    row[x] = tile[(x + 1) % 32];
}
