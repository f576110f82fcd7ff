// A call gives a macro one argument for each parameter, and braces do not hide a comma.
#define AT(x, y) ((y) * 64 + (x))
#define TAPS(values) constant int taps[] = values

TAPS({1, 2, 1});
kernel void clear_row(global int *grid) { grid[AT(get_global_id(0))] = 0; }
