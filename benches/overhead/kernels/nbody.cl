// The pull of all bodies on each. A body is its position, with its mass in w.
__kernel void nbody(__global const float4 *bodies, __global float4 *acceleration,
                    int count, float softening)
{
    int i = get_global_id(0);
    if (i >= count)
        return;

    float3 here = bodies[i].xyz;
    float3 pull = (float3)(0.0f);
    for (int j = 0; j < count; j++) {
        float4 other = bodies[j];
        float3 d = other.xyz - here;
        float inverse = rsqrt(dot(d, d) + softening);
        pull += d * (other.w * inverse * inverse * inverse);
    }
    acceleration[i] = (float4)(pull, 0.0f);
}
