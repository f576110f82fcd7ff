// Neither a call nor a cast takes a pointer to another address space.
void damp(float *speed) { *speed *= 0.9f; }

kernel void slow_down(global float *speeds) {
    damp(&speeds[get_global_id(0)]);
    local float *shared = (local float *)speeds;
}
