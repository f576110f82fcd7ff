// options: --driver oclgrind
// Every work-item calls a helper that has a barrier, and tells it whether it is switched off.
void commit(global int *flag) {
    *flag = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
}

kernel void lead(global int *flag) { if (get_local_id(0) == 0) commit(flag); }
