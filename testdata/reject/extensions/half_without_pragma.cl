// options: --enable KHR_fp16
// The host's consent is not enough for a vector of halves.
kernel void clear(global half4 *pixels) { pixels[get_global_id(0)] = 0; }
