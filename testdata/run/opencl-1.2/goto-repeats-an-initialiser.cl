// A variable lives for its whole block, so an initialiser that is repeated can read its last value.
kernel void k(global int *out) {
    int start = 1, *p = &start, *q = &start, n = 0;
again:;
    int one = *p + 1;
    int pair[2] = {*q + 2, 0};
    p = &one, q = pair;
    if (++n < 3) goto again;
    out[0] = one, out[1] = pair[0];
}

//: std CL1.2
//: launch
//:   int[] 9*2 -> 4 7
