    $tile
    int l = get_local_id(0), w = $W, start = (w - 2 * m) * get_group_id(0) - m, at = start + l;
    int low = start < 0 ? -start : 0, high = start + w > n ? n - 1 - start : w - 1;
    int west = max(l - 1, low), east = min(l + 1, high), done = 0;
    if (at >= 0 && at < n) t[l] = in[at];
    $B
    for (int i = 0; i < m; i++) {
        done = 0;
        if (l > i && l < w - i - 1 && l >= low && l <= high) {
            $T least = t[west] < t[l] ? t[west] : t[l];
            t[w + l] = (t[east] < least ? t[east] : least) + in[<{at + i | n * i + at}>];
            done = 1;
        }
        $B
        if (i == m - 1) break;
        if (done) t[l] = t[w + l];
        $B
    }
    if (done) o[at] = t[w + l];
