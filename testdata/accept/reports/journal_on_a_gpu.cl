// options: --journal --driver nvidia
// The journal notes a divergent barrier, and on NVIDIA a private array's fault is reported out of line.
kernel void pick(global float *out, uint count) {
    float levels[2] = {0.25f, 0.75f};
    size_t i = get_global_id(0);
    if (i >= count) return;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[i] = levels[i];
}
