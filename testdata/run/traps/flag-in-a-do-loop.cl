// A `do` loop ends where its test fails, so what the test says does not hold for a flag after it.
kernel void k(global int *out, global const uint *in) {
    uint j = in[0];
    int big = 0, ran = 0;
    do { big = j >= 4u; } while (!big);
    if (big) out[j] = 7;
    do { ran = 1; } while (j < 4u);
    if (ran) out[j] = 8;
}

//: launch original=faulty
//:   int[] 0*4
//:   uint[] 6
