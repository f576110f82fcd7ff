#define GROUP 256
#define RUN (2 * GROUP)

void order(__local uint *a, __local uint *b, uint ascending)
{
    uint t;
    if ((*a > *b) == ascending) {
        t = *a;
        *a = *b;
        *b = t;
    }
}

// Sorts each run of keys in local memory. A work-item compares one pair in each step.
__kernel void bitonic_local(__global const uint *in, __global uint *out)
{
    __local uint keys[RUN];
    uint lid = get_local_id(0);
    uint size, stride, low;

    in += get_group_id(0) * RUN + lid;
    out += get_group_id(0) * RUN + lid;
    keys[lid] = in[0];
    keys[lid + GROUP] = in[GROUP];

    for (size = 2; size <= RUN; size <<= 1) {
        for (stride = size / 2; stride > 0; stride >>= 1) {
            barrier(CLK_LOCAL_MEM_FENCE);
            low = 2 * lid - (lid & (stride - 1));
            order(&keys[low], &keys[low + stride], (low & size) == 0);
        }
    }

    barrier(CLK_LOCAL_MEM_FENCE);
    out[0] = keys[lid];
    out[GROUP] = keys[lid + GROUP];
}
