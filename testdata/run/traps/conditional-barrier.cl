// These barriers are uniform, yet PoCL would let the first work-item's guard decide for the others.
kernel void k(global int *a, global const uint *in, int n) {
    uint i = in[get_local_id(0)];
    a[i] += 1;
    if (n > 0) {
        a[i] += 10;
        barrier(CLK_GLOBAL_MEM_FENCE);
        a[i] += 100;
    }
    for (int round = 0; round < n; round++) {
        if (round & 1) {
            a[i] += 1000;
            continue;
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
        a[i] += 10000;
    }
}

//: launch global=4
//:   int[] 0 0 -> 21111 0
//:   uint[] 0 2 0x50000000 0x60000000
//:   int 3
//: launch global=4
//:   int[] 0 0 -> 0 21111
//:   uint[] 0x40000000 1 2 0x60000000
//:   int 3
