    $tile
    $I l = get_local_id(0), g = get_global_id(0);
    $T sum = 0;
    <{if (g < n) sum = in[g]; | for ($I i = g; i < n; i += get_global_size(0)) sum += in[i]; | sum = in[g] + in[g + get_global_size(0)];}>
    t[l] = sum;
    $B
    <{for ($I s = $W / 2; s > 0; s >>= 1) {
        if (l < s) t[l] += t[l + s]; | for ($I s = 1; s < $W; s *= 2) {
        if (l % (2 * s) == 0<{ |  && l + s < $W}>) t[l] += t[l + s]; | for ($I s = 1; s < $W; s <<= 1) {
        $I i = 2 * s * l;
        if (i + s < $W) t[i] = t[i] > t[i + s] ? t[i] : t[i + s];}>
        $B
    }
    <{if (l == 0) o[get_group_id(0)] = t[0]; | o[g] = sum - t[0];}>
