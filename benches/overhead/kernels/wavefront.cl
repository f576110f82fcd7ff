#define SIDE 16
#define SCORE(y, x) score[(y) * (SIDE + 1) + (x)]
#define MATCH(y, x) match[(y) * SIDE + (x)]

int best_of(int a, int b, int c)
{
    int best = a > b ? a : b;
    return best > c ? best : c;
}

// Aligns pairs of short sequences, a group to a pair. A cell needs those above
// it and to its left, so only one diagonal's work-items are busy in each step.
__kernel void wavefront(__global const int *matches, __global int *scores,
                        __local int *score, __local int *match, int gap)
{
    int tx = get_local_id(0);
    int base = get_group_id(0) * SIDE * SIDE;
    int i, x, y;

    for (i = 0; i < SIDE; i++)
        MATCH(i, tx) = matches[base + i * SIDE + tx];
    if (tx == 0)
        SCORE(0, 0) = 0;
    SCORE(0, tx + 1) = -gap * (tx + 1);
    SCORE(tx + 1, 0) = -gap * (tx + 1);
    barrier(CLK_LOCAL_MEM_FENCE);

    // The diagonals grow,
    for (i = 0; i < SIDE; i++) {
        if (tx <= i) {
            x = tx + 1;
            y = i - tx + 1;
            SCORE(y, x) = best_of(SCORE(y - 1, x - 1) + MATCH(y - 1, x - 1),
                                  SCORE(y, x - 1) - gap, SCORE(y - 1, x) - gap);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    // and then shrink.
    for (i = SIDE - 1; i > 0; i--) {
        if (tx < i) {
            x = SIDE - i + tx + 1;
            y = SIDE - tx;
            SCORE(y, x) = best_of(SCORE(y - 1, x - 1) + MATCH(y - 1, x - 1),
                                  SCORE(y, x - 1) - gap, SCORE(y - 1, x) - gap);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (i = 0; i < SIDE; i++)
        scores[base + i * SIDE + tx] = SCORE(i + 1, tx + 1);
}
