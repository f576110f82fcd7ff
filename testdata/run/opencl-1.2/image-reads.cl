// Without a sampler, a read outside any kind of image gives zero.
kernel void k(global uint *o, global const int4 *at, image1d_t a, image1d_array_t b, image2d_t c,
              image2d_array_t d, image3d_t e) {
    int4 p = at[get_global_id(0)];
    o += 5 * get_global_id(0);
    o[0] = read_imageui(a, p.x).x;
    o[1] = read_imageui(b, p.xz).x;
    o[2] = read_imageui(c, p.xy).x;
    o[3] = read_imageui(d, p).x;
    o[4] = read_imageui(e, p).x;
}

//: std CL1.2
//: launch global=6
//:   uint[] 9*30 -> 2 4 2 4 4  0*5  1 0 1 0 0  1 1 0 0 0  0*5  2 0 2 0 0
//:   int[] 1 0 1 7  2 0 0 0  0 0 2 0  0 1 0 0  -1 0 0 0  1 0 -2147483648 0
//:   image1d UNSIGNED_INT8 2 uchar[] 1*4 2*4
//:   image1d_array UNSIGNED_INT8 2x2 uchar[] 1*4 2*4 3*4 4*4
//:   image UNSIGNED_INT8 2x1 uchar[] 1*4 2*4
//:   image2d_array UNSIGNED_INT8 2x1x2 uchar[] 1*4 2*4 3*4 4*4
//:   image3d UNSIGNED_INT8 2x1x2 uchar[] 1*4 2*4 3*4 4*4
