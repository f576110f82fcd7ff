__kernel void bitonic_step(__global uint *keys, ulong keys_size, uint stride, uint run)
{
    uint i = get_global_id(0);
    uint partner = i ^ stride;
    if (partner <= i)
        return;

    uint a = LOAD(keys, i);
    uint b = LOAD(keys, partner);
    bool ascending = (i & run) == 0;
    if ((a > b) == ascending) {
        STORE(keys, i, b);
        STORE(keys, partner, a);
    }
}
