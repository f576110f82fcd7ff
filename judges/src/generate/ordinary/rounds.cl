    $I g = get_global_id(0), at = <{x[g] | x[g] | g}>;
    uint sum = at;
    if (<{m > 1 | m > 1 | g < n | get_group_id(0) < m}>) {
        <{ | for (int c = 0; c < 1; c++)}> for (int j = 0; j < <{m | m | 3 | y[0]}>; j++) <{ | for (int c = 0; c < 1; c++)}> sum = sum * sum + j;
        <{o[at] = 7 + (sum == 3); | atomic_add(&y[at + 1], (int)sum); | o[g] = in[at] + (sum & 7);}>
    } else {
        <{o[at] = 5; | o[at] = 5; | atomic_inc(&y[at + 1]);}>
    }
