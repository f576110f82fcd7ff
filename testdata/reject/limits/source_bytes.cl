// options: --limit source_bytes=128
// Comments count toward the size of the source.
kernel void negate(global int *values) { values[get_global_id(0)] *= -1; }
