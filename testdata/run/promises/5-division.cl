// Division by zero and `INT_MIN / -1` give some value. They do not trap, and what follows runs.
kernel void k(global int *out, global int *a, int zero, int least, int minus_one) {
    out[0] = 7 / zero;
    out[1] = 7u % (uint)zero;
    out[2] = least / minus_one;
    out[3] = least % minus_one;
    out[4] = ((long)least << 32) / minus_one;
    out[5] = ((int4)(8) / (int4)(2, zero, 1, 1)).x;
    out[6] = ((char2)(-128, 8) / (char2)((char)minus_one, (char)2)).y;
    out[7] /= zero;
    // Here the compiler can see the zero.
    int none = 0;
    if (zero == 0) a[least / none] = 1;
    out[8] = (least / none | 1) != 0;
}

//: launch
//:   int[] 9*9 -> ?*5 4 4 ? 1
//:   int[] 1*2
//:   int 0
//:   int -2147483648
//:   int -1
