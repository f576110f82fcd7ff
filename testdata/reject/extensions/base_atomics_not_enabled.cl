// options: --std CL1.2 --enable KHR_int64_extended_atomics
// The extended 64-bit atomics do not bring the base ones.
kernel void take_ticket(global long *next, global long *mine) { *mine = atom_inc(next); }
