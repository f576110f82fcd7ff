// PoCL 3.1 to 7.1 take an offset to be below 2^16 if the range is small, and delete the guard.
kernel void k(global int *out) {
    int t[2] = {1, 2};
    out[0] = get_global_offset(0) >> 16;
    out[2] = (get_global_id(0) - get_group_id(0) * get_local_size(0)) >> 17;
    out[1 + (get_global_offset(0) >> 16) * 4] = t[get_global_offset(0) >> 16];
}

//: launch offset=65535
//:   int[] 9*3 -> 0 1 0
//: launch offset=131072
//:   int[] 9*3 -> 2 9 1
