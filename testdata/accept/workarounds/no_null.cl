// options: --driver gpu
// A pointer without an object has the base 128, and the size 0.
kernel void maybe_log(global int *log, int verbose) {
    global int *target = verbose ? log : 0;
    *target = 1;
}
