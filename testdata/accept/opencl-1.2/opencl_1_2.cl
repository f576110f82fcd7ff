// options: --std CL1.2 --report-faults
// What OpenCL C 1.2 has and WebCL has not.
typedef struct { int count; float scale[2]; } Settings;

static float slice(image3d_t volume, int z) { return read_imagef(volume, (int4)(0, 0, z, 0)).x; }

kernel void stage(global const float *in, local float *tile, int count) {
    event_t copied = async_work_group_copy(tile, in, count, 0);
    wait_group_events(1, &copied);
}

kernel void search(global float *data, local float *tile, image3d_t volume, Settings settings) {
    stage(data, tile, settings.count);
    int i = 0;
again:
    if (!tile[i]) goto found;
    if (++i < settings.count) goto again;
    printf("none among %d, %s\n", popcount(i), "sorry");
    return;
found:
    data[get_global_id(0)] = slice(volume, i) * settings.scale[i];
}
