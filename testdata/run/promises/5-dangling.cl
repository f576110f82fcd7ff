// A dangling pointer gives some value, and reaches nothing else.
int *gone(int value) { int a[2] = {value, value}; return a; }

kernel void k(global int *out, int i) {
    int kept[2] = {1, 2};
    int *p = gone(5), *q;
    { int inner = 6; q = &inner; }
    int later[2] = {3, 4};
    out[0] = p[i] + q[i];
    p[i] = q[i] = 100;
    out[1] = kept[i & 1] + later[i & 1];
}

//: launch
//:   int[] 9*2 -> ? 4
//:   int 0
//: launch
//:   int[] 9*2 -> ? 6
//:   int 3
