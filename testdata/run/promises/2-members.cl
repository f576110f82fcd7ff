// The access is to the member: one that lies inside counts, though its struct does not. Within an
// object, an index may run from one member into the next.
typedef struct { int a; int b[2]; int c; } S;

kernel void k(global int *out, global S *s, int two) {
    out[0] = s[1].a;
    out[1] = s[1].b[0];
    out[2] = s[1].b[1];
    out[3] = s[0].b[two];
    S whole = s[1];
    out[4] = whole.a;
    s[1] = s[0];
    s[1].b[0] = 60;
    s[1].c = 80;
}

//: launch original=faulty
//:   int[] 9*5 -> 5 6 0 4 0
//:   int[] 1 2 3 4 5 6 -> 1 2 3 4 5 60
//:   int 2
