// The report names the work-item that strayed, by its global ids, however its group is run.
kernel void k(global int *out, int x, int y) {
    local int t[6];
    int l = get_local_id(1) * 3 + get_local_id(0);
    t[l] = l;
    barrier(CLK_LOCAL_MEM_FENCE);
    int far = get_global_id(0) == x && get_global_id(1) == y;
    int seen = t[far ? 6 : 5 - l];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_group_id(0) * 6 + l] = seen;
}

//: report-faults
//: launch global=6x2 local=3x2 offset=10x20 original=same
//:   int[] 9*12 -> 5 4 3 2 1 0 5 4 3 2 1 0
//:   int 0
//:   int 0
//: launch global=6x2 local=3x2 offset=10x20 original=faulty
//:   int[] 9*12 -> 5 4 3 2 1 0 5 4 3 2 0 0
//:   int 14
//:   int 21
//:   status stray line=8 object=t offset=24 width=4 size=24 item=14x21x0
