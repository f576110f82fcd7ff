// options: --driver unknown
// The group meets on all sides of the test of a loop that has a barrier.
kernel void pulse(global uint *beat, uint beats) {
    for (uint i = 0; i < beats; i++) {
        *beat = i;
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
