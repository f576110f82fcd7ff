// Local memory is zero for each work-group, whatever the one before left in it. The argument's
// size is no multiple of a word or of the group.
kernel void k(global int *out, local uchar *given, int bytes) {
    local int tile[9];
    local short alone;
    int l = get_local_id(0), sum = alone;
    for (int i = 0; i < 9; i++) sum += tile[i];
    for (int i = 0; i < bytes; i++) sum += given[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = l; i < 9; i += 4) tile[i] = 1;
    for (int i = l; i < bytes; i += 4) given[i] = 1;
    if (l == 0) alone = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = 100 * sum + tile[8 - l] + given[bytes - 1] + alone;
}

//: launch global=32 local=4 original=faulty
//:   int[] 9*32 -> 3*32
//:   local 71
//:   int 71
