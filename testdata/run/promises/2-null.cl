// The null pointer has no object, however it is moved. Nor has a null buffer.
kernel void k(global int *out, global int *absent, long i) {
    global int *g = 0;
    local int *l = 0;
    int *p = 0;
    constant int *c = 0;
    g[i] = l[i] = p[i] = absent[i] = 5;
    out[0] = g[i] + l[i] + p[i] + c[i] + absent[i];
    out[1] = !g + (l == 0) + (p ? 0 : 1) + (out != 0);
    out[2] = absent == 0;
}

//: launch
//:   int[] 9*3 -> 0 4 1
//:   null
//:   long 0
//: launch
//:   int[] 9*3 -> 0 4 1
//:   null
//:   long 0x400000000000
