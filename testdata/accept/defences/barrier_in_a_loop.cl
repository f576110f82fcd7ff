// options: --driver oclgrind
// The group votes on each round of a loop that its work-items leave at different times.
kernel void staircase(global uint *last) {
    for (uint step = get_local_id(0); step < 4; step++) {
        last[step] = step;
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
