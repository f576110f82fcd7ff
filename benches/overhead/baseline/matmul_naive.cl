__kernel void matmul_naive(const int M, const int N, const int K,
                           __global const float *A, ulong A_size,
                           __global const float *B, ulong B_size,
                           __global float *C, ulong C_size)
{
    const int col = get_global_id(0);
    const int row = get_global_id(1);
    if (row >= M || col >= N)
        return;

    float sum = 0.0f;
    for (int k = 0; k < K; k++)
        sum += LOAD(A, row * K + k) * LOAD(B, k * N + col);
    STORE(C, row * N + col, sum);
}
