// `clamp` with crossed limits, `abs(INT_MIN)` and `mul24` of wide operands may give anything.
// `a` holds what is stored, so only a stray write could show.
kernel void k(global int *a, global int *out, int n, int least, int wide) {
    a[clamp(5, 0, n - 1)] = 1;
    a[(int)abs(least) % 3] = 1;
    a[min((int)abs(least), 3)] = 1;
    a[mul24(wide, 1) - wide] = 1;
    a[mad24(wide, wide, 0) >> 30] = 1;
    out[0] = 1;
}

//: launch original=faulty
//:   int[] 1*4
//:   int[] 9 -> 1
//:   int 0
//:   int -2147483648
//:   int 0x1800001
//: launch
//:   int[] 1*4
//:   int[] 9 -> 1
//:   int -3
//:   int 1
//:   int 0
