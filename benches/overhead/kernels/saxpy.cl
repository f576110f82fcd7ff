// y = alpha * x + y. The launch is rounded up to whole work-groups.
__kernel void saxpy(const int n, const float alpha,
                    __global const float *restrict x, __global float *restrict y)
{
    int i = get_global_id(0);
    if (i < n)
        y[i] = alpha * x[i] + y[i];
}
