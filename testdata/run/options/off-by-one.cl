// The report names the line, the object, the offset, the size and the work-item.
kernel void k(global int *out, global const int *in, int n) {
    int i = get_global_id(0);
    if (i <= n)
        out[i] = 2 * i;
}

//: report-faults
//: launch global=8 local=4 original=same
//:   int[] 9*6 -> 0 2 4 6 8 10
//:   int[] 0
//:   int 5
//: launch global=8 local=4 original=faulty
//:   int[] 9*5 -> 0 2 4 6 8
//:   int[] 0
//:   int 5
//:   status stray line=5 object=out offset=20 width=4 size=20 item=5x0x0
