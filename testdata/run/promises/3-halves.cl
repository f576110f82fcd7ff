// The `half` loads and stores, whose aligned 3-vectors step by four.
kernel void k(global float *out, global half *h, int i) {
    out[0] = vload_half(4 * i + 2, h);
    out[1] = vload_half3(i, h).z;
    out[2] = vloada_half3(i, h).x;
    out[3] = vloada_half2(2 * i, h).y;
    vstore_half_rte(8.0f, 4 * i + 3, h);
    vstorea_half2((float2)(0.5f), 2 * i, h);
}

//: launch original=same
//:   float[] 9*4 -> 7 6 5 6
//:   half[] 0x3c00 0x4000 0x4200 0x4400 0x4500 0x4600 0x4700 0x0 -> 0x3c00 0x4000 0x4200 0x4400 0x3800 0x3800 0x4700 0x4800
//:   int 1
//: launch original=faulty
//:   float[] 9*4 -> 0*4
//:   half[] 0x3c00 0x4000 0x4200 0x4400 0x4500
//:   int 1
