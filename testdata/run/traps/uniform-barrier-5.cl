// The barrier is uniform, but the first work-item's guard must not decide for the others.
kernel void k(global int *a, global const uint *in, int n) { uint i = in[get_local_id(0)];
#define B barrier(CLK_GLOBAL_MEM_FENCE);
if (n>5) { a[i]=5; return; } B a[i]=5; }
//: launch global=4 local=4
//:   int[] 0 0 -> 5 0
//:   uint[] 0 0x40000000 0x50000000 0x60000000
//:   int 3
//: launch global=4 local=4
//:   int[] 0 0 -> 5 0
//:   uint[] 0x40000000 0 0x50000000 0x60000000
//:   int 3
