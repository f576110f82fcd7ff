// `v[i]` is checked like an array, wherever the vector is.
kernel void k(global int *out, global int4 *g, int i) {
    int4 v = (int4)(1, 2, 3, 4);
    int3 t = (int3)(5, 6, 7);
    out[0] = v[i];
    out[1] = (v + 10)[i];
    out[2] = t[i];
    out[3] = g[0][i];
    v[i] = 100;
    g[0][i] = 100;
    out[4] = v.x + v.y + v.z + v.w;
}

//: launch
//:   int[] 9*5 -> 4 14 0 24 106
//:   int[] 21 22 23 24 25 26 27 28 -> 21 22 23 100 25 26 27 28
//:   int 3
//: launch
//:   int[] 9*5 -> 0*4 10
//:   int[] 21 22 23 24 25 26 27 28
//:   int 4
//: launch
//:   int[] 9*5 -> 0*4 10
//:   int[] 21 22 23 24 25 26 27 28
//:   int -1
