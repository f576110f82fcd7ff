// WebCL has no vendor's extension, and names a standard one that does the same.
#pragma OPENCL EXTENSION cl_amd_fp64 : enable
#pragma OPENCL EXTENSION cl_intel_subgroups : enable
