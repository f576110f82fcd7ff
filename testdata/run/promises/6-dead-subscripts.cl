// A constant subscript outside its array is accepted where a constant condition makes it dead.
#define N 2

kernel void k(global int *out) {
    int a[N] = {1, 2};
    if (N > 2) out[0] = a[2];
    out[1] = N > 3 ? a[3] : a[1];
    out[2] = N > 4 && a[4];
    out[3] = &a[N] - a;
}

//: launch original=same
//:   int[] 9*4 -> 9 2 0 2
