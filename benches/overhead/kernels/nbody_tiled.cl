// A body is its position, with its mass in w.
float4 attraction(float4 here, float4 other, float softening)
{
    float4 d = other - here;
    float inverse;

    d.w = 0.0f;
    inverse = rsqrt(d.x * d.x + d.y * d.y + d.z * d.z + softening);
    return d * (other.w * inverse * inverse * inverse);
}

// The pull of all bodies on each, with a group's worth of them in local memory at a time.
__kernel void nbody_tiled(__global const float4 *bodies, __global float4 *acceleration,
                          int count, float softening, __local float4 *cached)
{
    int gid = get_global_id(0);
    int lid = get_local_id(0);
    int size = get_local_size(0);
    int tiles = count / size;
    int tile, j;

    float4 here = bodies[gid];
    float4 pull = (float4)(0.0f, 0.0f, 0.0f, 0.0f);

    for (tile = 0; tile < tiles; tile++) {
        cached[lid] = bodies[tile * size + lid];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (j = 0; j < size; j++)
            pull += attraction(here, cached[j], softening);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    acceleration[gid] = pull;
}
