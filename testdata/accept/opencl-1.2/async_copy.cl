// options: --std CL1.2 --driver oclgrind
// An asynchronous copy is a loop of guarded accesses, and the wait is a barrier.
kernel void preload(global const float *in, local float *tile, uint count) {
    event_t loaded = async_work_group_copy(tile, in, count, 0);
    wait_group_events(1, &loaded);
}
