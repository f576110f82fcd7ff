#define GROUP 64

// The sum of `value` over the group, for every work-item.
float group_sum(__local float *partial, float value)
{
    int lid = get_local_id(0);
    int reach;

    partial[lid] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
        if (lid < reach)
            partial[lid] += partial[lid + reach];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return partial[0];
}

// y = A * x for a matrix in compressed sparse rows, one group to a row.
__kernel void sparse_rows(int rows, __global const int *row_start, __global const int *columns,
                          __global const float *values, __global const float *x,
                          __global float *y)
{
    __local float partial[GROUP];
    int row = get_group_id(0);
    int lid = get_local_id(0);
    int j, end;
    float sum = 0.0f;

    if (row >= rows)
        return;

    end = row_start[row + 1];
    for (j = row_start[row] + lid; j < end; j += GROUP)
        sum += values[j] * x[columns[j]];

    sum = group_sum(partial, sum);
    if (lid == 0)
        y[row] = sum;
}
