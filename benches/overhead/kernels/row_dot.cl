// Matrix times vector, as pointer_walk, but with no test of the id and the
// row's offset multiplied out in an int.
__kernel void row_dot(__global const float *a, __global const float *v, __global float *out, int w)
{
    int id = get_global_id(0);
    __global const float *p = a + id * w;
    __global const float *e = p + w;
    float s = 0.0f;

    while (p < e)
        s += *p++ * *v++;
    out[id] = s;
}
