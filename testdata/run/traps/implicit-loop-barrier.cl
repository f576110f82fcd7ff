// In a kernel that has any barrier, here the one after `t` is cleared, PoCL puts barriers of its own
// into uniform inner loops. The first work-item's guard must still not decide for the others.
kernel void k(global int *a, global const uint *in, int n) {
    local int t[4];
    uint i = in[get_local_id(0)];
    int x = i + t[i & 3];
    if (n > 1) {
        for (int j = 0; j < n; j++) x = x * x + j;
        a[i] = x;
    } else {
        a[i] = 5;
    }
}

//: launch global=4 local=4
//:   int[] 0 0 -> 3 0
//:   uint[] 0 0x40000000 0x50000000 0x60000000
//:   int 3
//: launch global=4 local=4
//:   int[] 0 0 -> 3 0
//:   uint[] 0x40000000 0 0x50000000 0x60000000
//:   int 3
