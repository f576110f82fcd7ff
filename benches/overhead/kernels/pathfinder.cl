#define BETWEEN(v, low, high) ((v) >= (low) && (v) <= (high))
#define LEAST(a, b) ((a) < (b) ? (a) : (b))

// The cheapest way down `steps` rows of a grid of tolls, moving at most one
// column a row. Groups overlap by a halo that shrinks with each row.
__kernel void pathfinder(int steps, __global int *tolls, __global int *start,
                         __global int *finish, int cols, int first_row,
                         __local int *above, __local int *below)
{
    int width = get_local_size(0);
    int group = get_group_id(0);
    int tx = get_local_id(0);
    int origin, col, first, last, west, east, i;
    bool on_grid, computed;

    origin = group * (width - 2 * steps) - steps;
    col = origin + tx;

    first = origin < 0 ? -origin : 0;
    last = origin + width > cols ? cols - 1 - origin : width - 1;
    west = tx - 1 < first ? first : tx - 1;
    east = tx + 1 > last ? last : tx + 1;
    on_grid = BETWEEN(tx, first, last);

    if (BETWEEN(col, 0, cols - 1))
        above[tx] = start[col];
    barrier(CLK_LOCAL_MEM_FENCE);

    computed = false;
    for (i = 0; i < steps; i++) {
        computed = false;
        if (on_grid && BETWEEN(tx, i + 1, width - 2 - i)) {
            int best = LEAST(above[west], above[east]);
            best = LEAST(best, above[tx]);
            below[tx] = best + tolls[(first_row + i) * cols + col];
            computed = true;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i == steps - 1)
            break;
        if (computed)
            above[tx] = below[tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (computed)
        finish[col] = below[tx];
}
