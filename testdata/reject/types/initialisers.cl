// A `constant` variable needs an initialiser, a `local` one takes none, and an array's is in braces.
constant float weights[3];

kernel void tally(global int *out) {
    local int hits = 0;
    int bins[4] = 0;
}
