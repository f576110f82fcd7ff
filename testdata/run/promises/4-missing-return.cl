// A missing return value is zero.
typedef struct { int a, b; } Pair;
int number(int n) { if (n > 5) return n; }
float4 vector(int n) { if (n > 5) return (float4)(1.0f); }
Pair pair(int n) { Pair p = {n, n}; if (n > 5) return p; }
global int *pointer(global int *p, int n) { if (n > 5) return p; }

kernel void k(global int *out, int n) {
    out[0] = number(n);
    out[1] = vector(n).w;
    out[2] = pair(n).b;
    out[3] = pointer(out, n) != 0;
}

//: launch original=same
//:   int[] 9*4 -> 6 1 6 1
//:   int 6
//: launch original=faulty
//:   int[] 9*4 -> 0*4
//:   int 5
