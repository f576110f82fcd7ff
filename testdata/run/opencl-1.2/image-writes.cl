// A write outside any kind of image is dropped, and so is one of the wrong type.
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
kernel void k(global const int4 *at, write_only image1d_t a, write_only image1d_array_t b,
              write_only image2d_array_t c, write_only image3d_t d) {
    int4 p = at[get_global_id(0)];
    write_imageui(a, p.x, 9);
    write_imageui(b, p.xz, 9);
    write_imageui(c, p, 9);
    write_imageui(d, p, 9);
    write_imagef(d, (int4)(0), 1.0f);
}

//: std CL1.2
//: enable KHR_3d_image_writes
//: launch global=5
//:   int[] 1 0 1 7  2 0 0 0  1 1 2 0  -1 0 1 0  1 0 -1 0
//:   image1d UNSIGNED_INT8 2 uchar[] 1*8 -> 1*4 9*4
//:   image1d_array UNSIGNED_INT8 2x2 uchar[] 1*16 -> 1*12 9*4
//:   image2d_array UNSIGNED_INT8 2x1x2 uchar[] 1*16 -> 1*12 9*4
//:   image3d UNSIGNED_INT8 2x1x2 uchar[] 1*16 -> 1*12 9*4
