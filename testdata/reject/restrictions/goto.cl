// WebCL has no `goto`, even to leave two loops.
kernel void find_zero(global const int *grid, global int *found) {
    for (int y = 0; y < 8; y++)
        for (int x = 0; x < 8; x++)
            if (grid[y * 8 + x] == 0) goto done;
    return;
done:
    *found = 1;
}
