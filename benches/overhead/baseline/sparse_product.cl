__kernel void sparse_product(int rows,
                             __global const int *restrict row_start, ulong row_start_size,
                             __global const int *restrict columns, ulong columns_size,
                             __global const float *restrict values, ulong values_size,
                             __global const float *restrict x, ulong x_size,
                             __global float *restrict y, ulong y_size)
{
    int row = get_global_id(0);
    if (row < rows) {
        float sum = 0.0f;
        int end = LOAD(row_start, row + 1);
        for (int j = LOAD(row_start, row); j < end; j++) {
            int column = LOAD(columns, j);
            sum += LOAD(values, j) * LOAD(x, column);
        }
        STORE(y, row, sum);
    }
}
