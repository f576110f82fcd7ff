// An optimiser must not make of our `abs` something that its driver lacks, or that is undefined at the edge.
kernel void k(global uint *out, global const int *x) {
    out[0] = abs(x[0]);
    out[1] = abs((char)x[1]);
    out[2] = abs_diff(x[0], x[1]);
    vstore4(abs(vload4(0, x)), 1, out);
}

//: launch
//:   uint[] 9*8 -> 2147483648 128 2147483520 9 2147483648 128 7 0
//:   int[] -2147483648 -128 7 0
