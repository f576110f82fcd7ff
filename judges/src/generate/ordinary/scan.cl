    $tile
    $I l = get_local_id(0), g = get_global_id(0);
    t[l] = g < n ? in[g] : 0;
    $B
    <{for ($I d = 1; d < $W; d *= 2) {
        $T left = l >= d ? t[l - d] : 0;
        $B
        t[l] += left;
        $B
    }
    o[g] = t[l]; | $I from = 0;
    for ($I d = 1; d < $W; d <<= 1) {
        $I to = 1 - from;
        if (l >= d) t[to * $W + l] = t[from * $W + l] + t[from * $W + l - d]; else t[to * $W + l] = t[from * $W + l];
        from = to;
        $B
    }
    if (g < n) o[g] = t[from * $W + l];}>
