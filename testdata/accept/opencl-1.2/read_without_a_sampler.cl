// options: --std CL1.2 --report-faults
// A read without a sampler is guarded on each axis, and its report has all three.
uint density(image3d_t volume, int4 at) { return read_imageui(volume, at).x; }

kernel void voxel(image3d_t volume, global uint *out, int4 at) { *out = density(volume, at); }
