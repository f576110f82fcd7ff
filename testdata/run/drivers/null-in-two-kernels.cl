// As null-local-pointers.cl, in global memory, with slots in the frame that only another kernel fills.
typedef struct { int n; global long *to[2]; } Pair;
void ignore(Pair pair) {}

kernel void other(global long *a, global long *b, global long *c, global long *d, global long *e) {
    Pair pair = {0, {d, e}};
    a[0] = *pair.to[b[0]];
}

kernel void k(global long *out, global const long *x, global long *a, global long *b) {
    ignore((Pair){118, {a + x[0], b}});
    Pair none;
    for (int i = 0; i < 2; i++) out[i] = none.to[x[1]][1];
    Pair pair = {0, {a, 0}};
    out[2] = pair.to[x[0]][1] + pair.to[x[1]][1];
    out[3] = (pair.to[x[1]] == 0) + 2 * (pair.to[x[1]] == b) + 4 * (long)pair.to[x[1]];
}

//: kernel k
//: launch
//:   long[] 9*4 -> 0 0 6 1
//:   long[] 0 1
//:   long[] 5 6
//:   long[] 7 8
