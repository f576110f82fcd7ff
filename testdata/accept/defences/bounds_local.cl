// options: --driver oclgrind
// A `local` argument is checked against its size, and zeroed as far as that.
kernel void neighbour(global float *out, local float *ring) {
    size_t i = get_local_id(0);
    ring[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = ring[i + 1];
}
