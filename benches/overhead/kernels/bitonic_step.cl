// One compare-and-swap pass of a bitonic sort, in place.
__kernel void bitonic_step(__global uint *keys, uint stride, uint run)
{
    uint i = get_global_id(0);
    uint partner = i ^ stride;
    if (partner <= i)
        return;

    uint a = keys[i];
    uint b = keys[partner];
    bool ascending = (i & run) == 0;
    if ((a > b) == ascending) {
        keys[i] = b;
        keys[partner] = a;
    }
}
