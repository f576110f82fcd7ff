__kernel void pointer_walk(__global const float *matrix, ulong matrix_size,
                           __global const float *vector, ulong vector_size,
                           __global float *result, ulong result_size, int rows, int cols)
{
    int row = get_global_id(0);
    if (row >= rows)
        return;

    long p = (size_t)row * cols;
    long end = p + cols;
    long v = 0;
    float sum = 0;
    for (; p < end; p++, v++)
        sum += LOAD(matrix, p) * LOAD(vector, v);
    STORE(result, row, sum);
}
