// y = A * x for a matrix in compressed sparse rows, one work-item to a row.
__kernel void sparse_product(int rows, __global const int *restrict row_start,
                             __global const int *restrict columns,
                             __global const float *restrict values,
                             __global const float *restrict x, __global float *restrict y)
{
    int row = get_global_id(0);
    if (row < rows) {
        float sum = 0.0f;
        int end = row_start[row + 1];
        for (int j = row_start[row]; j < end; j++)
            sum += values[j] * x[columns[j]];
        y[row] = sum;
    }
}
