// options: --std CL1.2 --enable KHR_int64_base_atomics --enable KHR_3d_image_writes
// In OpenCL C 1.2, further extensions have macros, and the version is 120.
kernel void features(global int2 *has) {
#if defined cl_khr_int64_base_atomics && defined cl_khr_3d_image_writes
    *has = (int2)(__OPENCL_VERSION__, __OPENCL_C_VERSION__);
#endif
#if defined cl_khr_fp64 || defined cl_khr_int64_extended_atomics
#error not enabled
#endif
}
