// options: --driver nvidia
// A stack is not zeroed: a bit for each element says whether it is written.
kernel void ancestor(global const uint *parents, global uint *out, uint node, uint level) {
    uint path[32], depth = 0;
    for (; node != 0; node = parents[node]) path[depth++] = node;
    *out = path[level];
}
