// `vload_half` and `vstore_half` need no extension.
kernel void decay(global half *weights, uint at) {
    vstore_half(vload_half(at, weights) * 0.99f, at, weights);
}
