// A local size, a `double` and an `int4` arrive where they should, among the added sizes.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void k(local double *scratch, double d, global double *out, int4 v) {
    scratch[1] = d;
    out[0] = scratch[1] + v.w;
    out[1] = scratch[v.x];
}

//: enable KHR_fp64
//: launch
//:   local 16
//:   double 0.1
//:   double[] 9 9 -> 4.1 0
//:   int 2 0 0 4
