// Lanes are moved as bits, masks are `short`s, and geometry does not overflow where its result would not.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void k(global const half *in, global half *out, global int *counts) {
    half4 v = vload4(0, in);
    half3 w = vload3(1, in + 1);
    vstore4(shuffle(v, (ushort4)(3, 2, 5, 0)), 0, out);
    vstore2(shuffle2(v, -v, (ushort2)(4, 1)), 2, out);
    vstore3(cross(v.xyz, w), 2, out);
    v.odd = normalize(v.zw);
    out[9] = round(v.y * 10.0h);
    out[10] = dot(w, w);
    out[11] = round(length((half2)(3000.0h, 4000.0h) * v.x) / 1000.0h);
    out[12] = distance(w.x, w.z);
    vstore3(select(w, (half3)(8.0h), w > 1.0h), 0, out + 13);
    counts[0] = sizeof(v < v);
    counts[1] = any(w == 2.0h) + 2 * all(w != 0.0h);
    counts[2] = as_int(fmax(w, 1.5h).xy);
}

//: enable KHR_fp16
//: launch original=same
//:   half[] 0x3c00 0x4000 0x4200 0x4400 0x0 0x3c00 0x4000
//:   half[] 0x0*16 -> 0x4400 0x4200 0x4000 0x3c00 0xbc00 0x4000 0x3c00 0xc000 0x3c00 0x4600 0x4500 0x4500 0x4000 0x0 0x3c00 0x4800
//:   int[] 9*3 -> 8 1 0x3e003e00
