// A barrier may be reached from a loop's test, from a label inside a loop, or after a `continue`.
// Each call adds the number of work-items that were on.
int count(local int *t) {
    atomic_inc(t);
    barrier(CLK_LOCAL_MEM_FENCE);
    int on = *t;
    barrier(CLK_LOCAL_MEM_FENCE);
    *t = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    return on;
}

kernel void k(global int *tests, global int *labels, global int *skips) {
    local int t;
    int l = get_local_id(0), i = 0;
    while (tests[l] = 10 * tests[l] + count(&t), i++ < l) {}
    i = 0;
    switch (l & 1) {
    case 0: do { labels[l] = 10 * labels[l] + count(&t);
    case 1:      labels[l] = 10 * labels[l] + count(&t);
            } while (++i < l);
    }
    i = 0;
    do {
        if (i == l) continue;
        skips[l] = 10 * skips[l] + count(&t);
    } while (++i < 2);
}

//: launch global=3
//:   int[] 0*3 -> 3 32 321
//:   int[] 0*3 -> 23 3 2311
//:   int[] 0*3 -> 2 2 22
