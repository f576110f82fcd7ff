// The offset of `vloadN` brings a pointer back from 2^46 bytes away. From further off it need not.
kernel void k(global const uchar *in, global uchar2 *out, long away, long offset) {
    out[0] = vload2(offset, in + away);
}

//: launch
//:   uchar[] 1 2 3 4
//:   uchar[] 9 9 -> 3 4
//:   long -70368744177664
//:   long 35184372088833
//: launch
//:   uchar[] 1 2 3 4
//:   uchar[] 9 9 -> ? ?
//:   long -9223372036854775807
//:   long 4611686018427387904
