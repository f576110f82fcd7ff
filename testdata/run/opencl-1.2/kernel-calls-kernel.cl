// A kernel that is called keeps its guards, and its local memory starts as zero.
kernel void reverse(global int *o, int shift) {
    local int t[5];
    int l = get_local_id(0);
    t[l] = o[l];
    barrier(CLK_LOCAL_MEM_FENCE);
    o[l] = t[3 - l + shift];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

void through(global int *o, int shift) { reverse(o, shift); }

kernel void k(global int *o, int shift) {
    local int own[4];
    own[get_local_id(0)] = 100;
    through(o, 0);
    reverse(o + 4, shift);
    o[get_local_id(0)] += own[3];
}

//: std CL1.2
//: kernel k
//: launch global=4
//:   int[] 1 2 3 4 5 6 7 8 -> 104 103 102 101 8 7 6 5
//:   int 0
//: launch global=4
//:   int[] 1 2 3 4 5 6 7 -> 104 103 102 101 0 0 0
//:   int 2
