__kernel void saxpy(const int n, const float alpha,
                    __global const float *restrict x, ulong x_size,
                    __global float *restrict y, ulong y_size)
{
    int i = get_global_id(0);
    if (i < n) {
        float value = alpha * LOAD(x, i) + LOAD(y, i);
        STORE(y, i, value);
    }
}
