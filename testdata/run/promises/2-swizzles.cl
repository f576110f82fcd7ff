// The access of a swizzle is to the whole vector, and a 3-vector is as wide as a 4-vector.
kernel void k(global int *out, global int4 *v, global int3 *t) {
    out[0] = v[1].x;
    out[1] = v[0].wzyx.y;
    out[2] = t[0].x;
    v[1].x = 50;
    v[0].wx = (int2)(40, 10);
    v[0].hi.x += 30;
    t[0].y = 20;
}

//: launch original=faulty
//:   int[] 9*3 -> 0 3 0
//:   int[] 1 2 3 4 5 6 7 -> 10 2 33 40 5 6 7
//:   int[] 1 2 3
