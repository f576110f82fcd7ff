// Signed arithmetic wraps, so a compiler cannot fold these comparisons.
kernel void k(global int *out, int most, long longest) {
    int least = -most - 1, copy = most;
    out[0] = most + 1 > most;
    out[1] = least - 1 < least;
    out[2] = most * 2 / 2;
    out[3] = -least > 0;
    out[4] = ++copy > most;
    out[5] = longest + 1 > longest;
    out[6] = (long)(most + 1) == (long)most + 1;
    out[7] = ((int2)(most) + 1).y > most;
    out[8] = (ushort)most * (ushort)most < 0;
    for (int i = most - 2; i > 0 && out[9] < 9; i++) out[9]++;
}

//: launch
//:   int[] 0*10 -> 0 0 -1 0*5 1 3
//:   int 2147483647
//:   long 9223372036854775807
