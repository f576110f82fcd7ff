// A reduction whose loop is a jump, after one that parts the group and one that skips a barrier.
kernel void k(global int *o, local int *t, int idle) {
    int l = get_local_id(0), step = 2;
    t[l] = 0;
    if (l & 1) goto written;
    t[l] = 10;
written:
    t[l] += l;
round:
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < step) t[l] += t[l + step];
    if (step /= 2) goto round;
    if (l >= idle) goto end;
    barrier(CLK_LOCAL_MEM_FENCE);
    o[l] = t[0];
end:;
}

//: std CL1.2
//: launch global=4
//:   int[] 0*4 -> 26*4
//:   local 16
//:   int 4
//: launch global=4
//:   int[] 0*4 -> 26 26 26 0
//:   local 16
//:   int 3
