    local int bins[16];
    $I l = get_local_id(0);
    <{for ($I i = l; i < 16; i += $W) bins[i] = 0; | if (l < 16) bins[l] = 0;}>
    $B
    for ($I i = get_global_id(0); i < n; i += get_global_size(0)) {
        <{atomic_inc(&bins[x[i]]); | atomic_add(bins + (x[i] & 15), (int)in[i]); | atomic_max(&bins[x[i] % 16], (int)i);}>
    }
    $B
    for ($I i = l; i < 16; i += $W) <{o[get_group_id(0) * 16 + i] = bins[i]; | atomic_add(&y[i], bins[i]);}>
