#define RADIX_BITS 4
#define RADIX (1 << RADIX_BITS)

// The scatter of a radix sort pass. Each work-item moves one run of keys;
// `offsets` says, by digit and then by work-item, where they start.
__kernel void radix_scatter(__global const uint *keys, __global uint *sorted,
                            __global const uint *offsets, uint run, uint shift)
{
    uint id = get_global_id(0);
    uint items = get_global_size(0);

    uint next[RADIX];
    for (uint digit = 0; digit < RADIX; digit++)
        next[digit] = offsets[digit * items + id];

    for (uint i = id * run; i < (id + 1) * run; i++) {
        uint key = keys[i];
        sorted[next[(key >> shift) & (RADIX - 1)]++] = key;
    }
}
