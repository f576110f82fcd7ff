// The budget ends a loop that would not end, and leaves alone one that fits.
kernel void k(global int *out, int stop) {
    int i = 0;
    while (1) {
        if (++i == stop) break;
    }
    out[0] = i == stop;
}

//: loop-budget 1000
//: launch original=same
//:   int[] 9 -> 1
//:   int 900
//: launch
//:   int[] 9 -> ?
//:   int -1
//:   status budget line=4
