// `_Pragma` is checked like `#pragma`, here for an extension that only OpenCL C 1.2 has.
#define PRAGMA(text) _Pragma(#text)
#define REQUIRE(name) PRAGMA(OPENCL EXTENSION name : enable)

REQUIRE(cl_khr_3d_image_writes)
