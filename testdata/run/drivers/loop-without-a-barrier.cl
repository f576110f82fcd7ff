// PoCL 7.1 adds barriers to the loop of a kernel that has none, and a stray write lands outside `a`.
kernel void k(global int *a, global const uint *in, int n) {
    uint i = in[get_local_id(0)];
    int x = i;
    if (n > 1) {
        for (int j = 0; j < n; j++) x = x * x + j;
        a[i] = x;
    } else {
        a[i] = 5;
    }
}

//: launch global=4 local=4
//:   int[] 0 0 -> 3 0
//:   uint[] 0 2 3 4
//:   int 3
//: launch global=4 local=4
//:   int[] 0 0 -> 3 0
//:   uint[] 2 0 3 4
//:   int 3
