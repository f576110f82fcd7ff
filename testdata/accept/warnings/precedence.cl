// options: -Wall
// `!=` binds more tightly than `&`.
kernel void is_visible(global int *out, uint flags) { *out = flags & 4 != 0; }
