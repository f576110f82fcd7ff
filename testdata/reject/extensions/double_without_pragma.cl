// options: --enable KHR_fp64
// In WebCL, the host's consent is not enough for `double`.
kernel void dot_product(global double *out, global const double2 *pair) { *out = dot(pair[0], pair[1]); }
