// The barrier is uniform, but PoCL must not let the first work-item's guard decide for the others.
kernel void k(global int *a, global const uint *in, int n) { uint i = in[get_local_id(0)]; 
#define B barrier(CLK_GLOBAL_MEM_FENCE);
for (int j=0;j<n;j++){ if (j&1) { a[i]=1; continue; } B a[i]=5; } }
//: launch global=4 local=4
//:   int[] 0 0 -> ? 0
//:   uint[] 0 0x40000000 0x50000000 0x60000000
//:   int 3
//: launch global=4 local=4
//:   int[] 0 0 -> 5 0
//:   uint[] 0x40000000 0 0x50000000 0x60000000
//:   int 3
