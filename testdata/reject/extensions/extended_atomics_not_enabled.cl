// options: --std CL1.2 --enable KHR_int64_base_atomics
// The base 64-bit atomics do not bring the extended ones.
kernel void note_earliest(global long *earliest, long time) { atom_min(earliest, time); }
