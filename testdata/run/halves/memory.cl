// Halves in structs, in local and constant memory, and as arguments of a kernel and of a helper.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef struct { char tag; half weight; half2 pair; } Item;
constant half table[3] = {0.1h, -HALF_MAX, 0x1p-24h};
constant half2 steps = (half2)(1.0h, 0.5h);

half scaled(Item item, half by, half *other) {
    *other = item.pair.y;
    return item.weight * by;
}

kernel void k(global Item *items, global half *out, half by, half4 offsets, local half *shared) {
    local half2 tile[2];
    int i = get_local_id(0);
    half other, own[2] = {offsets.w};
    shared[i] = scaled(items[i], by, &other);
    tile[i] = steps + other;
    own[i]++;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = shared[1 - i] + own[0];
    out[2 + i] = tile[1 - i].y;
    out[4 + i] = table[2 * i];
    out[6 + i] = i ? table[1] : sizeof(Item);
    items[i].pair.x = -by;
}

//: enable KHR_fp16
//: launch global=2 original=same
//:   ushort[] 7 0x3c00 0 0x4000  7 0x4200 0 0x4400 -> 7 0x3c00 0xc000 0x4000  7 0x4200 0xc000 0x4400
//:   half[] 0x0*8 -> 0x4800 0x4200 0x4480 0x4100 0x2e66 0x0001 0x4800 0xfbff
//:   half 0x4000
//:   half 0x0 0x0 0x0 0x3c00
//:   local 4
//: launch global=2
//:   ushort[] 7 0x3c00 0 0x4000 -> 7 0x3c00 0xc000 0x4000
//:   half[] 0x0*3 -> 0x4000 0x4200 0x3800
//:   half 0x4000
//:   half 0x0 0x0 0x0 0x3c00
//:   local 2
