    $I l = get_local_id(0), group = get_group_id(0), groups = get_num_groups(0);
    for (int level = 0; level <= m; level++) {
        if (l == x[y[group] + level] % $W) y[groups + group] = x[y[group] * <{2 | $W / 4}> + l];
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (l == 0) y[group] = y[groups + group];
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    <{if (x[y[group] + l] < n) | }> o[get_global_id(0)] = in[y[group] * <{1 | $W / 4}> + l];
