// options: --std CL1.2
// An asynchronous copy is between `global` and `local` memory.
kernel void back_up(global int *copy, global int *original) {
    async_work_group_copy(copy, original, 64, 0);
}
