// A stray atomic does nothing, and gives zero.
kernel void claim_slot(global uint *counters, global uint *slot, int bucket) {
    *slot = atomic_inc(&counters[bucket]);
}
