#define ITEMS 16 // along each side of a group
#define BLOCK 4  // results along each side of a work-item's block
#define DEPTH ITEMS
#define TILE (ITEMS * BLOCK)

// C (M x N) = A (M x K) * B (K x N), for sizes that are whole tiles. Each
// work-item keeps a block of sums in private memory from tile to tile.
__kernel void matmul_blocked(const int M, const int N, const int K, const __global float *A,
                             const __global float *B, __global float *C)
{
    __local float As[DEPTH][TILE + 1];
    __local float Bs[DEPTH][TILE];
    float sum[BLOCK][BLOCK];
    float a, b[BLOCK];
    int i, j, k, t;

    const int tx = get_local_id(0);
    const int ty = get_local_id(1);
    const int col = get_group_id(0) * TILE + tx;
    const int row = get_group_id(1) * TILE + ty;

    for (i = 0; i < BLOCK; i++)
        for (j = 0; j < BLOCK; j++)
            sum[i][j] = 0.0f;

    for (t = 0; t < K; t += DEPTH) {
        for (i = 0; i < BLOCK; i++) {
            As[tx][ty + i * ITEMS] = A[(row + i * ITEMS) * K + t + tx];
            Bs[ty][tx + i * ITEMS] = B[(t + ty) * N + col + i * ITEMS];
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        for (k = 0; k < DEPTH; k++) {
            for (j = 0; j < BLOCK; j++)
                b[j] = Bs[k][tx + j * ITEMS];
            for (i = 0; i < BLOCK; i++) {
                a = As[k][ty + i * ITEMS];
                for (j = 0; j < BLOCK; j++)
                    sum[i][j] += a * b[j];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (i = 0; i < BLOCK; i++)
        for (j = 0; j < BLOCK; j++)
            C[(row + i * ITEMS) * N + col + j * ITEMS] = sum[i][j];
}
