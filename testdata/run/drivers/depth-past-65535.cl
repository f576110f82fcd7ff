// PoCL 3.1 to 7.1 take the number of groups in depth to be below 2^16.
kernel void k(global int *out) {
    if (get_group_id(2) == 0) {
        out[0] = get_num_groups(2) >> 16;
        out[1] = get_global_size(2) >> 16;
    }
}

//: launch global=1x1x65537 local=1x1x1
//:   int[] 9*2 -> 1 1
