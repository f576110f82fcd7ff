// NVIDIA 580 multiplies 16-bit halves here, so the index is far past the most that bytes can make.
kernel void k(global int *out, global const uchar4 *pixels, global const uint *words) {
    uchar4 v = pixels[get_global_id(0)];
    global const uchar *p = (global const uchar *)(words + get_global_id(0));
    char4 s = as_char4(words[1]);
    out[0] = 5 * v.x + 3 * v.z;
    out[1] = 5 * p[0] + p[1] + 3 * p[2];
    out[2] = 5 * s.x + s.y + 3 * s.z;
}

//: launch
//:   int[] 9*3 -> 14 16 -16
//:   uchar[] 1 2 3 4
//:   char[] 1 2 3 4 -1 -2 -3 -4
