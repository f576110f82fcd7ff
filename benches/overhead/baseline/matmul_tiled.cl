#define TILE 16

__kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void matmul_tiled(int M, int N, int K, __global const float *restrict A, ulong A_size,
                  __global const float *restrict B, ulong B_size,
                  __global float *restrict C, ulong C_size)
{
    __local float As[TILE * TILE];
    __local float Bs[TILE * TILE];
    const ulong As_size = sizeof(As), Bs_size = sizeof(Bs);
    ZERO_LOCAL(As, TILE * TILE);
    ZERO_LOCAL(Bs, TILE * TILE);
    barrier(CLK_LOCAL_MEM_FENCE);

    int tx = get_local_id(0), ty = get_local_id(1);
    int col = get_group_id(0) * TILE + tx;
    int row = get_group_id(1) * TILE + ty;

    float sum = 0.0f;
    for (int t = 0; t < (K + TILE - 1) / TILE; ++t) {
        int ka = t * TILE + tx;
        int kb = t * TILE + ty;
        STORE(As, ty * TILE + tx, (row < M && ka < K) ? LOAD(A, row * K + ka) : 0.0f);
        STORE(Bs, ty * TILE + tx, (kb < K && col < N) ? LOAD(B, kb * N + col) : 0.0f);
        barrier(CLK_LOCAL_MEM_FENCE);

        #pragma unroll
        for (int k = 0; k < TILE; ++k)
            sum += LOAD(As, ty * TILE + k) * LOAD(Bs, k * TILE + tx);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < M && col < N)
        STORE(C, row * N + col, sum);
}
