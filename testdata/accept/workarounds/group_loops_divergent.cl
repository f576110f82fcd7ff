// options: --driver pocl
// Work-items leave the loop at different times, so the group goes round while any is still in it.
kernel void drain(global int *a) {
    while (a[get_global_id(0)]-- > 0)
        barrier(CLK_GLOBAL_MEM_FENCE);
}
