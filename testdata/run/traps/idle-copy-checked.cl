// As a variant may, the checked kernel must keep the guard on `out` though the test always holds.
typedef struct { int a, b; } S;
constant S s[4] = {{1, 2}, {3, 4}, {5, 6}, {7, 8}};
kernel void k(global int *out, global const uint *in) {
    uint i = in[0] & 3;
    int x = s[i].a;
    out[i * 100000000] = 7;
    int y = s[i].b;
    out[0] = x + y;
}

//: launch original=faulty
//:   int[] 9 9 -> 15 9
//:   uint[] 3
