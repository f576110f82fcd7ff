// A private variable is zero each time its declaration is reached.
typedef struct { int n; global int *p; float2 v; } S;

int scratch(int i) {
    int a[4];
    int old = a[i];
    a[i] = 5;
    return old;
}

kernel void k(global int *out, int n) {
    for (int round = 0; round < n; round++) {
        int plain, array[3], own = own + 1;
        S s;
        out[round] = plain + array[n - 1] + s.n + (s.p != 0) + (int)s.v.y + scratch(n) + own;
        plain = array[n - 1] = s.n = own = 7;
        s.p = out;
        s.v = (float2)(7.0f);
    }
}

//: launch original=faulty
//:   int[] 9*3 -> 1*3
//:   int 3
