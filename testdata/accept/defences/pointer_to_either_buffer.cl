// A pointer that is chosen at run time takes its object's size along.
kernel void ping_pong(global float *even, global float *odd, uint step) {
    global float *target = step & 1 ? odd : even;
    target[get_global_id(0)] = 0;
}
