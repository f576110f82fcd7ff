// Nobody waits after the early return, but each work-item must still take its own way.
kernel void k(global int *a, global const uint *in, int n) {
    uint i = in[get_local_id(0)];
    int t[2] = {0, 0};
    if (n > 0) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (i >= 2) return;
    } else if (i >= 2) return;
    t[i] = 5;
    a[0] = t[in[0]];
}

//: launch global=4 local=4
//:   int[] 0 -> 5
//:   uint[] 0 0x40000000 0x50000000 0x60000000
//:   int 3
