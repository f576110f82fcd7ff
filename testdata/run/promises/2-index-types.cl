// An index keeps its own type's value: `uint` is not sign-extended, nor `long` cut short.
kernel void k(global int *out, global const int *a, int i, uint u, long l, char c) {
    global const int *middle = a + 2;
    out[0] = middle[i];
    out[1] = middle[u];
    out[2] = middle[l];
    out[3] = middle[c];
    out[4] = middle[(uchar)c];
    out[5] = i[middle];
}

//: launch
//:   int[] 7*6 -> 2 0*2 1 0 2
//:   int[] 1 2 3 4
//:   int -1
//:   uint 4294967295
//:   long 4294967296
//:   char -2
