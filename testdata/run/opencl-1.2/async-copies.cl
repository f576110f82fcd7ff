// Each element of a copy is an access of its own: a stray read gives zero and a stray write is dropped.
kernel void k(global int *o, global const int *in, ulong count, ulong stride, int start) {
    local int t[6];
    event_t events[2] = {0, 0};
    events[1] = async_work_group_strided_copy(t + start, in, count, stride, events[0]);
    wait_group_events(1, events + 1);
    events[0] = async_work_group_copy(o, t, count, 0);
    wait_group_events(1, events);
}

//: std CL1.2
//: launch global=2x2 original=same
//:   int[] 9*8 -> 1 3 5 7 9 11 9 9
//:   int[] 1 2 3 4 5 6 7 8 9 10 11
//:   ulong 6
//:   ulong 2
//:   int 0
//: launch global=2x2
//:   int[] 9*8 -> 1 4 0 0 0 0 0 9
//:   int[] 1 2 3 4 5
//:   ulong 7
//:   ulong 3
//:   int 0
//: launch global=2x2
//:   int[] 9*8 -> 3 4 5 0 0 0 0 0
//:   int[] 1 2 3 4 5
//:   ulong 0xffffffffffffffff
//:   ulong 1
//:   int -2
