// All or nothing, at element alignment.
kernel void k(global int *out, global int *a, int shift, ulong offset) {
    vstore3(vload3(offset, a + shift), 0, out);
    vstore2(vload2(0, (global int *)((global char *)a + 2)), 0, out + 3);
    vstore3((int3)(10, 20, 30), offset, a + shift);
}

//: launch
//:   int[] 9*5 -> 5 6 7 0 0
//:   int[] 1 2 3 4 5 6 7 -> 1 2 3 4 10 20 30
//:   int 1
//:   ulong 1
//: launch original=faulty
//:   int[] 9*5 -> 0*5
//:   int[] 1 2 3 4 5 6 7
//:   int 2
//:   ulong 1
//: launch
//:   int[] 9*5 -> 0*5
//:   int[] 1 2 3 4 5 6 7
//:   int -1
//:   ulong 0
// Three times this offset is 2 modulo 2^64.
//: launch
//:   int[] 9*5 -> 0*5
//:   int[] 1 2 3 4 5 6 7
//:   int 0
//:   ulong 0x5555555555555556
