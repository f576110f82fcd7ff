// WebCL has no 3D images, under any name.
typedef image3d_t Volume;

kernel void count_slices(read_only Volume scan, global int *slices) { *slices = get_image_depth(scan); }
