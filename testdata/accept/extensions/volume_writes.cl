// options: --std CL1.2 --enable KHR_3d_image_writes
// A write to a 3D image needs no pragma, and is guarded on three axes.
kernel void label(write_only image3d_t volume, int4 at, uint4 id) { write_imageui(volume, at, id); }
