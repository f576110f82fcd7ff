// options: --enable KHR_fp64 --enable KHR_int64_base_atomics
// An extension's macro is defined if the host has enabled it and the profile has it.
kernel void features(global int *has) {
#if defined cl_khr_fp64 && defined cl_khr_byte_addressable_store
    has[0] = __OPENCL_VERSION__;
#endif
#if defined cl_khr_fp16 || defined cl_khr_int64_base_atomics
#error not offered
#endif
}
