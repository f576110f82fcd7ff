__kernel void vector_add(__global const float *a, ulong a_size,
                         __global const float *b, ulong b_size,
                         __global float *c, ulong c_size)
{
    size_t i = get_global_id(0);
    float sum = LOAD(a, i) + LOAD(b, i);
    STORE(c, i, sum);
}
