// `continue` needs a loop, and `case` a switch.
kernel void brighten(global int *levels, int mode) {
    size_t i = get_global_id(0);
    if (levels[i] == 0) continue;
    switch (mode) { case 0: levels[i] += 1; }
    case 1: levels[i] += 2;
}
