// Cut down from a generated program. With the zeroing inlined, Intel's CPU runtime left its stack in `t12`.
typedef union { local uint4 *m1; ulong m2; } T3;
constant uint4 c4[4] = {(uint4)(59, 104, 77, 95), (uint4)(59, 80, 15, 76), (uint4)(62, 74, 38, 4), (uint4)(16, 117, 69, 13)};
void swap(local uint4 **a, local uint4 **b) { local uint4 *t = *a; *a = *b; *b = t; }
void f5(global ulong *o, global const long *x, int l, local uint4 *a6, T3 a7, local uint4 **a8) {
    a8[(ulong)x[0]]++;
    o[0] = o[0] * 31 + ((local uint4 *)((uintptr_t)((local uint4 *)((local char *)&(*a8)[0] + x[1])) + (char)x[2]))[(short)x[3]].y;
    { uint4 v = a6[x[4]]; o[1] = o[1] * 31 + 1ul * v.s0 + 3ul * v.s1 + 5ul * v.s2 + 7ul * v.s3; }
}
kernel void k(global ulong *out, global const long *x, global uint4 *b9, global uint4 *b10, local uint4 *b11) {
    global ulong *o = out + get_global_id(0) * 11;
    int l = get_local_id(0);
    local uint4 t12[4];
    local T3 t13;
    uint4 v14[4] = {(uint4)(62, 58, 29, 43), (uint4)(73, 86, 84, 15), (uint4)(7, 112, 5, 118), (uint4)(47, 81, 40, 106)};
    switch ((int)x[8]) {
        uint4 v15[2] = {(uint4)(27, 54, 28, 61), (uint4)(75, 99, 105, 62)};
        case 0: {
        }
        case 1: {
            (*b10) = (uint4)(73, 55, 93, 44);
            ((x[15] & 1) ? ((local uint4 *)(local void *)&t13.m1[x[16]]) : (&t12[x[17]]))[(int)x[18]] = (uint4)(85, 109, 72, 91);
            f5(o, x, l, ((x[19] & 1) ? (&b11[(ulong)x[20]]) : (&t12[(int)x[21]])), (T3){((&t12[(uint)x[22]]) + (int)x[23])}, (&b11));
        } break;
        default: {
        }
    }
    for (int i = 0; i < 4; i++) {
        { uint4 v = t12[i]; o[9] = o[9] * 31 + 1ul * v.s0 + 3ul * v.s1 + 5ul * v.s2 + 7ul * v.s3; }
    }
}

//: launch global=1 local=1
//:   ulong[] 0*11 -> ?*9 1354049 0
//:   long[] 0*8 1 0*8 1 0 1 0 1*2 0*7 2 1 0*7 3 0*12
//:   uint[] 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43
//:   uint[] 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 -> ?*4 30 31 32 33 34 35 36 37 38 39 40 41
//:   local 64
