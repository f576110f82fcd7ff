// In bounds for 1,024 work-items, 4,000 bytes, n = 1000 and turns = 3.
kernel void k(global int *a, int n, int turns) {
    int i = get_global_id(0);
    bool done = false;
    for (int t = 0; t < turns; t++) { done = false; if (i < n) done = true; }
    if (done) a[i] = 1;
}
