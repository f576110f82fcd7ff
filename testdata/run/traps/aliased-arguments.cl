// `restrict` and `constant` are lies here, so a write changes an index that was already tested.
kernel void k(global int *restrict a, global const int *restrict index, constant int *fixed, global int *out) {
    if (index[0] >= 0 && index[0] < 4 && fixed[0] >= 0 && fixed[0] < 4) {
        a[0] = 5;
        out[index[0]] = 1;
        out[fixed[0]] = 1;
    }
    a[1] = index[2];
}

//: launch
//:   int[] 0 8 3 -> 5 3 3
//:   alias 0
//:   alias 0
//:   int[] 1*4
// A device may keep a sub-buffer apart from the buffer beside it, so either may be what is read back.
//: launch
//:   int[] 0 8 3 -> ? ? 3
//:   alias 0 8
//:   alias 0 4
//:   int[] 1*4
