    $tile
    $I l = get_local_id(0);
    t[l] = in[get_global_id(0)];
    $B
    for ($I size = 2; size <= $W && size <= 8; size *= 2) {
        for ($I stride = size / 2; stride > 0; stride /= 2) {
            <{$I a = l, b = l ^ stride;
            if (b > a && (t[a] < t[b]) == ((a & size) == 0)) { | $I a = 2 * l - (l & (stride - 1)), b = a + stride;
            if (l < $W / 2 && (t[a] < t[b]) == ((a & size) == 0)) {}>
                $T other = t[a];
                t[a] = t[b];
                t[b] = other;
            }
            $B
        }
    }
    o[get_global_id(0)] = t[l];
