#define BLOCK 16

__kernel void transpose(__global float *out, ulong out_size,
                        __global const float *in, ulong in_size, uint width, uint height)
{
    __local float tile[BLOCK * (BLOCK + 1)];
    const ulong tile_size = sizeof(tile);
    ZERO_LOCAL(tile, BLOCK * (BLOCK + 1));
    barrier(CLK_LOCAL_MEM_FENCE);
    uint lx = get_local_id(0);
    uint ly = get_local_id(1);

    uint x = get_global_id(0);
    uint y = get_global_id(1);
    if (x < width && y < height)
        STORE(tile, ly * (BLOCK + 1) + lx, LOAD(in, y * width + x));
    barrier(CLK_LOCAL_MEM_FENCE);

    x = get_group_id(1) * BLOCK + lx;
    y = get_group_id(0) * BLOCK + ly;
    if (x < height && y < width)
        STORE(out, y * height + x, LOAD(tile, lx * (BLOCK + 1) + ly));
}
