// `write_imagef` past the edge is dropped.
kernel void k(write_only image2d_t image) {
    int x = get_global_id(0), y = get_global_id(1);
    write_imagef(image, (int2)(x, y), (float4)(10 * y + x));
}

//: launch global=2x2 original=same
//:   image FLOAT 2x2 float[] 9*16 -> 0*4 1*4 10*4 11*4
//: launch global=3x2 local=1x2 original=faulty
//:   image FLOAT 2x2 float[] 9*16 -> 0*4 1*4 10*4 11*4
//: launch global=2x3 local=2x1
//:   image FLOAT 2x2 float[] 9*16 -> 0*4 1*4 10*4 11*4
