// A counter in a loop's test is stepped once more when the test fails, but not after a `break`.
kernel void k(global int *out, int n) {
    int a = n, b = n, c = n, d = 0, turns = 0;
    while (a--) turns++;
    while (b-- > 1) { if (b == 2) continue; turns += 10; }
    while (c--) if (c == 1) break;
    while (d++ < n) turns += 100;
    out[0] = a; out[1] = b; out[2] = c; out[3] = d; out[4] = turns;
}

//: launch original=same
//:   int[] 9*5 -> -1 0 1 4 313
//:   int 3
//: launch original=same
//:   int[] 9*5 -> -1 -1 -1 1 0
//:   int 0
