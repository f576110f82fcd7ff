// A compiler turns a loop that runs at most once into a branch, with the same result on PoCL.
kernel void k(global int *a, global const uint *in, int n) {
    uint i = in[get_local_id(0)];
    a[i] += 1;
    for (int outer = 0; outer < n; outer++) {
        for (int once = 0; once < (n & 1); once++) {
            barrier(CLK_GLOBAL_MEM_FENCE);
            a[i] += 10;
        }
    }
    for (int once = 0; once < n; once++) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        a[i] += 100;
        break;
    }
}

//: launch global=4
//:   int[] 0 0 -> 131 0
//:   uint[] 0 2 0x50000000 0x60000000
//:   int 3
//: launch global=4
//:   int[] 0 0 -> 0 131
//:   uint[] 0x40000000 1 2 0x60000000
//:   int 3
