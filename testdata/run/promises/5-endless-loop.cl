// A compiler that took this loop to end could take `i` to be in bounds after it. The budget lets
// the launch end, with `i` out of bounds.
kernel void k(global int *out, global int *a, uint i) {
    while (i >= 4) i |= 8;
    a[i] = 5;
    out[0] = 1;
}

//: loop-budget 100
//: launch
//:   int[] 9 -> 1
//:   int[] 1*4 -> 1*3 5
//:   uint 3
//: launch
//:   int[] 9 -> ?
//:   int[] 1*4
//:   uint 8
//:   status budget line=4
