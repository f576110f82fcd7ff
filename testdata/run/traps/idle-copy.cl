// The test that stands for the guards on `s[i]` always holds here, so its other arm is dead and
// anything can be proven of it. That arm must not be printed without the test.
typedef struct { int a, b; } S;
kernel void k(global int *out, global const S *s, global const uint *in) {
    uint i = in[0] & 3;
    int x = s[i].a;
    out[i * 100000000] = 7;
    int y = s[i].b;
    out[0] = x + y;
}

//: launch original=faulty
//:   int[] 9 9 -> 15 9
//:   int[] 1 2 3 4 5 6 7 8
//:   uint[] 3
