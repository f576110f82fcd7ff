// A stray `write_image*` is dropped: it neither wraps to the next row nor leaves the image.
void put(write_only image2d_t image, int2 at) { write_imagei(image, at, (int4)(-1)); }

kernel void k(write_only image2d_t u, write_only image2d_t s, global const int2 *at) {
    write_imageui(u, at[get_global_id(0)], (uint4)(9));
    put(s, at[get_global_id(0)]);
}

//: launch global=9 original=faulty
//:   image UNSIGNED_INT8 2x2 uchar[] 1*16 -> 1*12 9*4
//:   image SIGNED_INT32 2x2 int[] 1*16 -> 1*12 -1*4
//:   int[] 1 1  2 0  -1 1  0 2  0 -1  2147483647 0  0 2147483647  -2147483648 -2147483648  0 1073741824
