// Each address space, through a helper, with a barrier that some work-items would skip.
constant int weights[4] = {1, 3, 3, 1};

int weigh(local const int *tile, int at) { return tile[at] * weights[at & 3]; }

kernel void smooth(global int *data, local int *tile, uint count) {
    size_t i = get_global_id(0);
    if (i >= count) return;
    int seen[2];
    tile[get_local_id(0)] = data[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    seen[data[i]] = weigh(tile, get_local_id(0) + 1);
    data[i] = seen[0];
}
