// Assembly cannot be checked.
kernel void lane_ids(global uint *out) {
    uint lane;
    asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
    out[get_global_id(0)] = lane;
}
