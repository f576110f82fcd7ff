#define RADIX_BITS 4
#define RADIX (1 << RADIX_BITS)

__kernel void radix_scatter(__global const uint *keys, ulong keys_size,
                            __global uint *sorted, ulong sorted_size,
                            __global const uint *offsets, ulong offsets_size, uint run, uint shift)
{
    uint id = get_global_id(0);
    uint items = get_global_size(0);

    uint next[RADIX] = {0};
    const ulong next_size = sizeof(next);
    for (uint digit = 0; digit < RADIX; digit++)
        STORE(next, digit, LOAD(offsets, digit * items + id));

    for (uint i = id * run; i < (id + 1) * run; i++) {
        uint key = LOAD(keys, i);
        uint digit = (key >> shift) & (RADIX - 1);
        uint place = LOAD(next, digit);
        STORE(next, digit, place + 1);
        STORE(sorted, place, key);
    }
}
