// options: --std CL1.2
// A statement expression that is a whole statement is a block.
#define STORE_SQUARE(to, x) ({ float once = (x); *(to) = once * once; })

kernel void area(global float *out, float side) { STORE_SQUARE(out, side + 1); }
