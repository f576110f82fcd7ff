// `rev` is never written, so v[rev[i]] needs no guard.
kernel void k(global float *a) {
    int rev[] = {0, 2, 1, 3};
    float v[4];
    for (int i = 0; i < 4; i++) v[i] = a[4 * get_global_id(0) + i];
    for (int i = 0; i < 4; i++) a[4 * get_global_id(0) + i] = v[rev[i]];
}
