// A stray read gives zero and a stray write is dropped, at each edge of each width.
kernel void k(global int *out, global int *a, global const long *at) {
    int id = get_global_id(0);
    out[id] = a[at[id]];
    a[at[id]] = 9;
}

//: launch global=12 original=faulty
//:   int[] 7*12 -> 0 1 4 0*9
//:   int[] 1 2 3 4 -> 9 2 3 9
//:   long[] -1 0 3 4 0x80000000 0x100000000 0x40000001 0x4000000000000001 0x8000000000000000 0x7fffffffffffffff 0x400000000001 -4294967295
