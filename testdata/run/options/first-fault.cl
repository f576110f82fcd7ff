// Only the first stray access is reported, with the object that the pointer came from.
short get(short *p, int i) { return p[i]; }

kernel void k(global int *out, int which, int i) {
    short few[2] = {1, 2}, many[3] = {3, 4, 5};
    out[0] = get(which == 0 ? few : which == 1 ? many : 0, i);
    out[i] = 7;
}

//: report-faults
//: launch
//:   int[] 9 -> 0
//:   int 0
//:   int -1
//:   status stray line=2 object=few offset=-2 width=2 size=4 item=0x0x0
//: launch
//:   int[] 9 -> 0
//:   int 1
//:   int 3
//:   status stray line=2 object=many offset=6 width=2 size=6 item=0x0x0
//: launch
//:   int[] 9 -> 5
//:   int 1
//:   int 2
//:   status stray line=7 object=out offset=8 width=4 size=4 item=0x0x0
//: launch
//:   int[] 9 -> 7
//:   int 2
//:   int 0
//:   status stray line=2 object=none offset=0 width=2 size=0 item=0x0x0
