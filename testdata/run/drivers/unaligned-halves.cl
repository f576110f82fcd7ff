// A vector of halves need only be aligned for one. PoCL's own functions crash here on x86 with F16C.
kernel void k(global half *h, global float8 *f, int at, int rounds) {
    local ushort t[20];
    float8 v = f[0];
    for (int i = 0; i < rounds; i++) vstore_half8(v, i, h + at);
    float16 wide = vload_half16(0, h + at);
    for (int i = 0; i < rounds; i++) vstore_half8_rtz(wide.lo + wide.sf - 1.0f, i, (local half *)t + at);
    vstore_half3((float3)(-2.0f), 0, (local half *)t + at + 1);
    f[1] = vload_half8(0, (local half *)t + at);
    f[2] = (float8)(vload_half4(3, h + at + 1), vload_half3(0, h + at), vload_half(0, h));
}

//: launch
//:   ushort[] 0*18 -> 0 0x3c00 0x4000 0x4200 0x4400*5 0x3c00 0x4000 0x4200 0x4400*5 0
//:   float[] 1 2 3 4*5 9*16 -> 1 2 3 4*5 4 -2*3 7*4 4*3 0 1 2 3 0
//:   int 1
//:   int 2
