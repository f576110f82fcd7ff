    $tile
    int col = get_local_id(0), row = get_local_id(1), pitch = $W + 2, width = get_global_size(0), height = get_global_size(1);
    for (int j = row; j < $H + 2; j += $H) {
        for (int i = col; i < pitch; i += $W) {
            int across = get_group_id(0) * $W + i - 1, down = get_group_id(1) * $H + j - 1;
            <{t[j * pitch + i] = in[clamp(down, 0, height - 1) * width + clamp(across, 0, width - 1)]; | if (across >= 0 && across < width && down >= 0 && down < height) t[j * pitch + i] = in[down * width + across];}>
        }
    }
    $B
    local $T *centre = t + (row + 1) * pitch + col + 1;
    $T next = *centre;
    for (int i = 0; i < m; i++) {
        int inside = col >= i && col < $W - i && row >= i && row < $H - i;
        if (inside) next = centre[-1] + centre[1] + centre[-pitch] + centre[pitch] - *centre * 3;
        $B
        if (i == m - 1) break;
        if (inside) *centre = next;
        $B
    }
    o[get_global_id(1) * width + get_global_id(0)] = next;
