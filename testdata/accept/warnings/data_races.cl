// options: -Wall
// Work-items count in shared bins, and in one total, without atomics.
kernel void histogram(global const uint *keys, global uint *bins, global uint *total) {
    uint key = keys[get_global_id(0)];
    bins[key]++;
    total[0] += key;
}
