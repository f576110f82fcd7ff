    $tile
    $I col = get_local_id(0), row = get_local_id(1), pitch = $W<{ |  + 1}>;
    <{if (get_global_id(0) < n) | }> t[row * pitch + col] = in[get_global_id(1) * get_global_size(0) + get_global_id(0)];
    $B
    $I l = row * $W + col, down = l / $H, across = l % $H;
    o[(get_group_id(0) * $W + down) * get_global_size(1) + get_group_id(1) * $H + across] = t[across * pitch + down];
