// options: --std CL1.2 --enable KHR_fp64
// In OpenCL C 1.2, `double` needs no pragma, and a literal without a suffix is one.
kernel void to_radians(global double *out, float degrees) { *out = degrees * 0.017453292519943295; }
