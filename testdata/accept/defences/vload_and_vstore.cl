// `vload3` and `vstore3` move all of their elements or none.
kernel void translate(global float *vertices, float3 by) {
    size_t i = get_global_id(0);
    vstore3(vload3(i, vertices) + by, i, vertices);
}
