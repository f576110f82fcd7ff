// A header borrows a name, and gives it back.
#define WIDTH 1
#pragma push_macro("WIDTH")
#undef WIDTH
#define WIDTH 2
constant int inner = WIDTH;
#pragma pop_macro("WIDTH")
#pragma pop_macro("WIDTH")

kernel void widths(global int2 *out) { *out = (int2)(WIDTH, inner); }
