    local $T a[$height][$width], b[$height][$width];
    $I col = get_local_id(0), row = get_local_id(1), width = get_global_size(0);
    $T sum = 0;
    for ($I tile = 0; tile < <{get_num_groups(0) | m}>; tile++) {
        a[row][col] = in[get_global_id(1) * width + tile * $W + col];
        b[row][col] = x[(tile * $H + row) * width + get_global_id(0)];
        $B
        for (int i = 0; i < $W && i < $H; i++) sum += a[row][i] * b[i][col];
        $B
    }
    <{if (get_global_id(0) < n) | }> o[get_global_id(1) * width + get_global_id(0)] = sum;
