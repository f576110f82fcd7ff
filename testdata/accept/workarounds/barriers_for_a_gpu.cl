// options: --driver nvidia
// A GPU keeps its barriers, and gets none of the workarounds for CPUs.
kernel void drain(global float *a) {
    while (sqrt(a[get_global_id(0)]--) > 0)
        barrier(CLK_GLOBAL_MEM_FENCE);
}
