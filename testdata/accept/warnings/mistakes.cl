// options: -Wall
// Thirteen ordinary mistakes.
kernel void k(global float *a, global int *o, local float *t, int n) {
    int i = get_global_id(0), unused;
    float sum;
    for (int j = 0; j < n; j++) sum += a[j];          // uninitialised
    if (i = n) a[0] = sum;                            // = for ==
    float w[4];
    for (int j = 0; j <= 4; j++) w[j] = a[j];         // always out of bounds
    t[get_local_id(0)] = w[i & 3];
    a[i] = t[get_local_id(0) + 1];                    // missing barrier
    o[0] += i;                                        // race
    o[1] = n / 0;                                     // division by zero
    o[2] = 1 << 40;
    if (get_global_id(0) - 1 >= 0) a[i - 1] = 0;      // unsigned >= 0
    o[3] = get_global_id(3);
    n == 3;
    if (n > 2); a[1] = 0;
    o[4] = n & 1 == 0;
}
