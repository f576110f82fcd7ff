// A swizzle names lanes that exist, in one style, and a literal gives each lane once.
kernel void extend(global float4 *out, float3 normal) {
    out[0].x = normal.w;
    out[1].xy = normal.xs1;
    out[2] = (float4)(normal.x, normal.y, normal.z);
}
