// An image over a buffer is bounded like any other, and reports its strays.
kernel void k(image1d_buffer_t in, write_only image1d_buffer_t out, image3d_t volume, int from, int to) {
    write_imagei(out, to, read_imagei(in, from) + read_imagei(volume, (int4)(0, 0, from, 0)));
}

//: std CL1.2
//: report-faults
//: launch original=same
//:   image1d_buffer SIGNED_INT32 2 int[] 1*4 2*4
//:   image1d_buffer SIGNED_INT32 2 int[] 7*8 -> 22*4 7*4
//:   image3d SIGNED_INT32 1x1x3 int[] 10*4 20*4 30*4
//:   int 1
//:   int 0
//: launch
//:   image1d_buffer SIGNED_INT32 2 int[] 1*4 2*4
//:   image1d_buffer SIGNED_INT32 2 int[] 7*8 -> 7*4 30*4
//:   image3d SIGNED_INT32 1x1x3 int[] 10*4 20*4 30*4
//:   int 2
//:   int 1
//:   status stray line=3 object=none offset=0 width=0 size=0 item=0x0x0
//: launch
//:   image1d_buffer SIGNED_INT32 2 int[] 1*4 2*4
//:   image1d_buffer SIGNED_INT32 2 int[] 7*8
//:   image3d SIGNED_INT32 1x1x3 int[] 10*4 20*4 30*4
//:   int 0
//:   int 2
//:   status stray line=3 object=none offset=0 width=0 size=0 item=0x0x0
