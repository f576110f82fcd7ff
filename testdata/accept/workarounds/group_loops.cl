// options: --driver pocl
// Each stretch between barriers is a loop. `own` lives across one, so it gets a row; `l` is computed again.
kernel void reverse(global int *a) {
    local int t[64];
    int l = get_local_id(0);
    int own = t[l] = a[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = t[63 - l] - own;
}
