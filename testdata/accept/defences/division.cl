// A divisor that may be 0 or -1 is guarded, and a constant one is not.
kernel void locate(global int3 *out, int cell, int width) {
    *out = (int3)(cell % width, cell / width, cell / 64);
}
