// Matrix times vector: each work-item walks along one row.
__kernel void pointer_walk(__global const float *matrix, __global const float *vector,
                           __global float *result, int rows, int cols)
{
    int row = get_global_id(0);
    if (row >= rows)
        return;

    __global const float *p = matrix + (size_t)row * cols;
    __global const float *end = p + cols;
    __global const float *v = vector;
    float sum = 0;
    while (p < end)
        sum += *p++ * *v++;
    result[row] = sum;
}
