    $tile
    $I l = get_local_id(0), g = get_global_id(0), step = 1;
    t[2 * l] = in[2 * g];
    t[2 * l + 1] = in[2 * g + 1];
    for ($I d = $W; d > 0; d >>= 1) {
        $B
        if (l < d) t[step * (2 * l + 2) - 1] += t[step * (2 * l + 1) - 1];
        step *= 2;
    }
    $B
    if (l == 0) t[2 * $W - 1] = 0;
    for ($I d = 1; d <= $W; d *= 2) {
        step >>= 1;
        $B
        if (l < d) {
            $I a = step * (2 * l + 1) - 1, b = a + step;
            $T left = t[a];
            t[a] = t[b];
            t[b] += left;
        }
    }
    $B
    o[2 * g] = t[2 * l];
    o[2 * g + 1] = t[2 * l + 1];
