// Literals, swizzles, comparisons and selection.
float3 brighter(float3 colour, float3 *floor) {
    floor->z += 1;
    return colour > *floor ? colour : floor->zyx;
}

kernel void shade(global float4 *pixels, global int4 *masks, int lane) {
    size_t i = get_global_id(0);
    float4 pixel = pixels[i];
    float3 floor = (float3)(pixel.lo, 0.25f);
    float8 wide = (float8)(pixel, pixel.wzyx * 2);
    wide.even.xyz = brighter(pixel.xyz, &floor);
    wide[lane] = (float2)(1, 2).y;
    pixels[i] = wide.s0246 + (float4){1, 2, 3, 4};

    int4 mask = pixel < 0.5f && masks[i];
    mask.xw++;
    masks[i] = !mask | mask << (uchar4)(1, 2, 3, 4) | (int4)true;
}
