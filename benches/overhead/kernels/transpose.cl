#define BLOCK 16

// The extra column keeps a tile's columns out of one memory bank.
__kernel void transpose(__global float *out, __global const float *in, uint width, uint height)
{
    __local float tile[BLOCK * (BLOCK + 1)];
    uint lx = get_local_id(0);
    uint ly = get_local_id(1);

    uint x = get_global_id(0);
    uint y = get_global_id(1);
    if (x < width && y < height)
        tile[ly * (BLOCK + 1) + lx] = in[y * width + x];
    barrier(CLK_LOCAL_MEM_FENCE);

    x = get_group_id(1) * BLOCK + lx;
    y = get_group_id(0) * BLOCK + ly;
    if (x < height && y < width)
        out[y * height + x] = tile[lx * (BLOCK + 1) + ly];
}
