// options: --report-faults --loop-budget 1000
// Fault reports and a loop budget share one status buffer.
kernel void chase(global uint *next, global uint *steps) {
    for (uint at = get_global_id(0); at != 0; at = next[at])
        atomic_inc(steps);
}
