// Tests of the id at a kernel's start become the bounds of its loops. Each limit is at an edge of its type.
kernel void k(global int *out, int below, uint above, long from, ulong upto) {
    int x = get_global_id(0);
    size_t y = get_global_id(1);
    if (x >= below || !((uint)x + 1 > above) || x == 6) return;
    if ((long)y >= from && y <= upto) out[(y - get_global_offset(1)) * 4 + x - get_global_offset(0)] = 1;
}

//: launch global=4x4 local=2x2 offset=4x0 original=same
//:   int[] 0*16 -> 0*4 0 1 0 1 0 1 0 1 0*4
//:   int 8
//:   uint 5
//:   long 1
//:   ulong 2
//: launch global=4x4 local=2x2 original=same
//:   int[] 0*16 -> 1 1 1 0 1 1 1 0 1 1 1 0 1 1 1 0
//:   int 3
//:   uint 0
//:   long -9223372036854775808
//:   ulong 18446744073709551615
//: launch global=4x4 local=2x2 original=same
//:   int[] 0*16
//:   int -2147483648
//:   uint 0
//:   long 0
//:   ulong 9
//: launch global=4x4 local=2x2 original=same
//:   int[] 0*16
//:   int 2147483647
//:   uint 4294967295
//:   long 0
//:   ulong 9
//: launch global=4x4 local=2x2 original=same
//:   int[] 0*16
//:   int 9
//:   uint 0
//:   long 4294967296
//:   ulong 9
//: launch global=4x4 local=2x2 offset=2147483643x2147483643 original=same
//:   int[] 0*16 -> 0*8 0 1 1 0 0 1 1 0
//:   int 2147483646
//:   uint 2147483644
//:   long 2147483645
//:   ulong 4294967296
