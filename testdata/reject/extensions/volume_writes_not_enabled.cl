// options: --std CL1.2
// Writing to a 3D image needs KHR_3d_image_writes.
kernel void carve(write_only image3d_t volume, int4 at) { write_imagef(volume, at, (float4)(0)); }
