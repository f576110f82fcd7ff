// These tests look like bounds on the id, but what they compare wraps.
kernel void k(global int *out, uint shift) {
    uint x = get_global_id(0), at = x - get_global_offset(0);
    if (x + shift < 2) out[at] += 1;
    if ((uchar)x < 2) out[at] += 2;
    if ((int)(x + 2) < 0) out[at] += 4;
    if (x + 4294967295u < 3) out[at] += 8;
}

//: launch global=4 local=4 original=same
//:   int[] 0*4 -> 2 10 9 9
//:   uint 4294967294
//: launch global=4 local=4 offset=254 original=same
//:   int[] 0*4 -> 0 0 2 2
//:   uint 0
//: launch global=4 local=4 offset=2147483643 original=same
//:   int[] 0*4 -> 0 0 0 4
//:   uint 0
