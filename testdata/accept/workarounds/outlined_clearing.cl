// options: --driver unknown
// The function that zeroes local memory is not inlined.
kernel void peek(global int *out, local int *scratch) { *out = *scratch; }
