// A swizzle is stored lane by lane, and a 3-vector with a zero in its fourth lane.
kernel void orient(global float4 *pose, global float3 *normal, float3 up) {
    pose->xz = up.xy;
    *normal = up;
}
