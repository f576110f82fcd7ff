// Other work-groups keep changing the index. The value checked must be the value used.
kernel void k(global int *a, volatile global int *index, global int *plain) {
    for (int i = 0; i < 2000; i++) {
        if (get_group_id(0) & 1) {
            *index = *plain = i & 1 ? 0 : 5;
        } else {
            a[*index] = 1;
            if (*plain < 4) a[*plain] = 1;
        }
    }
}

//: launch global=8 local=1
//:   int[] 1*4
//:   int[] 0 -> ?
//:   int[] 0 -> ?
