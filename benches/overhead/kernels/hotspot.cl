#define SIDE 16
#define AMBIENT 0.5f
#define BETWEEN(v, low, high) ((v) >= (low) && (v) <= (high))

// Several steps of heat spreading over a chip. Tiles overlap by a halo, and
// each step leaves one more ring of it out of date.
__kernel void hotspot(int steps, __global float *power, __global float *before,
                      __global float *after, int cols, int rows, float coupling, float cooling)
{
    __local float heat[SIDE][SIDE];
    __local float supply[SIDE][SIDE];
    __local float fresh[SIDE][SIDE];

    int tx = get_local_id(0);
    int ty = get_local_id(1);
    int bx = get_group_id(0);
    int by = get_group_id(1);
    int inner, left, top, x, y, cell;
    int first_x, last_x, first_y, last_y;
    int west, east, north, south;
    int step;
    bool computed;

    inner = SIDE - 2 * steps;
    left = bx * inner - steps;
    top = by * inner - steps;
    x = left + tx;
    y = top + ty;
    cell = y * cols + x;

    if (BETWEEN(x, 0, cols - 1) && BETWEEN(y, 0, rows - 1)) {
        heat[ty][tx] = before[cell];
        supply[ty][tx] = power[cell];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // The part of the tile that lies on the chip.
    first_x = left < 0 ? -left : 0;
    first_y = top < 0 ? -top : 0;
    last_x = left + SIDE > cols ? cols - 1 - left : SIDE - 1;
    last_y = top + SIDE > rows ? rows - 1 - top : SIDE - 1;

    west = tx - 1 < first_x ? first_x : tx - 1;
    east = tx + 1 > last_x ? last_x : tx + 1;
    north = ty - 1 < first_y ? first_y : ty - 1;
    south = ty + 1 > last_y ? last_y : ty + 1;

    computed = false;
    for (step = 0; step < steps; step++) {
        computed = false;
        if (BETWEEN(tx, step + 1, SIDE - 2 - step) && BETWEEN(ty, step + 1, SIDE - 2 - step) &&
            BETWEEN(tx, first_x, last_x) && BETWEEN(ty, first_y, last_y)) {
            float own = heat[ty][tx];
            float around = heat[ty][west] + heat[ty][east] + heat[north][tx] + heat[south][tx];
            fresh[ty][tx] = own + coupling * (around - 4.0f * own) +
                            cooling * (supply[ty][tx] + AMBIENT - own);
            computed = true;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (step == steps - 1)
            break;
        if (computed)
            heat[ty][tx] = fresh[ty][tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (computed)
        after[cell] = fresh[ty][tx];
}
