// PoCL keeps the test of whether a work-item is on across these barriers, and lets the first
// work-item's result decide for all: the others would fill in the tile.
kernel void k(global uint *out, global const uint *in, int n) {
    local uint tile[4];
    int l = get_local_id(0), g = get_global_id(0);
    uint sum = 0;
    if (g >= n) return;
    for (int round = 0; round < 2; round++) {
        tile[l] = in[g];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < 4; i++) sum = sum * 10 + tile[i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[g] = sum;
}

//: launch global=8 local=4
//:   uint[] 0*8 -> 10001000 0*7
//:   uint[] 1 2 3 4 5 6 7 8
//:   int 1
//: launch global=8 local=4
//:   uint[] 0*8 -> 12341234*4 56005600*2 0*2
//:   uint[] 1 2 3 4 5 6 7 8
//:   int 6
