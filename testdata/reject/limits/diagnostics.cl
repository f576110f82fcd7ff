// options: --limit diagnostics=2
// The last error that is reported says that there are more.
kernel void place(global int *out) {
    out[0] = LEFT;
    out[1] = TOP;
    out[2] = RIGHT;
    out[3] = BOTTOM;
}
