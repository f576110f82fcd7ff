// options: --driver intel-cpu
// A `local` variable is named once, and reached through a volatile pointer.
kernel void last_writer(global int *out, uint slot) {
    local int board[4];
    board[slot] = 1;
    *out = board[0];
}
