// NVIDIA 580: its compiler frees memory twice, and aborts, where it folds an address to an offset from null.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef struct { int m5; local double2 *m6[2]; } T7;
void f9(global ulong *o, global const long *x, int l, local double2 *a10, T7 a11, local double2 *a12) {
}
kernel void k(global ulong *out, global const long *x, global double2 *b13, global double2 *b14, local double2 *b15) {
    global ulong *o = out + get_global_id(0) * 11;
    int l = get_local_id(0);
    local double2 t16[4];
    local double2 t17[4];
    f9(o, x, l, ((local double2 *)(local void *)t16), (T7){118, {((local double2 *)((local char *)&t17[x[15]] + x[16])), ((local double2 *)t16)}}, ((&t17[(int)x[17]]) + x[18]));
    T7 v19;
    for (int i20 = 0; i20 < 2; i20++) {
        t17[3] = v19.m6[x[21]][1];
    }
}

//: enable KHR_fp64
//: launch global=2 local=1
//:   ulong[] 0*22
//:   long[] 0 1 0*3 2 1 0 3 0*3 1 0*2 2 0 2 0 2 0 1 0*5 1 2 0*3
//:   double[] 40.0 41.0 42.0 43.0 44.0 45.0 46.0 47.0
//:   double[] 28.0 29.0 30.0 31.0 32.0 33.0 34.0 35.0
//:   local 64
