// options: --driver oclgrind
// The group zeroes a `local` variable, and meets at a barrier, before the author's code runs.
kernel void draw_ticket(global uint *tickets) {
    local uint next;
    tickets[get_global_id(0)] = atomic_inc(&next);
}
