// For n = 0 the helper has no barrier, so those who call it apart have nothing to tell it.
int count(int n, int s) {
    if (n > 0) barrier(CLK_LOCAL_MEM_FENCE);
    return s + 1;
}

kernel void k(global int *out, int n) {
    int l = get_local_id(0), s = l;
    if (l & 1) {
        s = count(n, s);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[l] = s;
}

//: launch global=4 local=4
//:   int[] 9*4 -> 0 2 2 4
//:   int 0
//: launch global=4 local=4
//:   int[] 9*4 -> 0 2 2 4
//:   int 1
