// A 3-vector is copied with its fourth lane, and one that is partly outside is not copied at all.
kernel void k(global int3 *o, global const int3 *in, local int3 *t) {
    event_t event = async_work_group_copy(t, in, 2, 0);
    wait_group_events(1, &event);
    event = async_work_group_strided_copy(o, t, 2, 2, 0);
    wait_group_events(1, &event);
}

//: std CL1.2
//: launch global=3
//:   int[] 9*12 -> 1 2 3 4 9*4 5 6 7 8
//:   int[] 1 2 3 4 5 6 7 8
//:   local 32
//: launch global=3
//:   int[] 9*12 -> 1 2 3 4 9*4 0*4
//:   int[] 1 2 3 4 5 6 7 8
//:   local 28
