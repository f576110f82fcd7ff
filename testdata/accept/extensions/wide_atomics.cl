// options: --std CL1.2 --enable KHR_int64_base_atomics --enable KHR_int64_extended_atomics
// The 64-bit atomics need no pragma, and the output has those that a driver wants.
kernel void record(global ulong *total, global ulong *longest, ulong duration) {
    atom_add(total, duration);
    atom_max(longest, duration);
}
