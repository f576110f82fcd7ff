// options: --driver oclgrind --loop-budget 500 --status 0,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0
// The loop never ends for zero, and the budget stops it.
kernel void lowest_bit(global uint *out, uint bits) {
    uint position = 0;
    while ((bits >> position & 1) == 0) position++;
    *out = position;
}
