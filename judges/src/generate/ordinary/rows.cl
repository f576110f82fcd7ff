    $I g = get_global_id(0);
    if (g >= n) return;
    $T sum = 0;
    <{global const $T *p = in + g * m, *end = p + m;
    global const int *v = x;
    while (p < end) sum += *p++ * *v++; | for (int i = x[g]; i < x[g] + m; i++) sum += in[i] * in[x[i]]; | for (int i = -m; i <= m; i++) sum += in[clamp((int)g + i, 0, n - 1)];}>
    o[g] = sum;
