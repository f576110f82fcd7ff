// WebCL has neither asynchronous copies nor their events.
kernel void fetch_column(global const float *matrix, local float *column, uint width) {
    event_t fetched = async_work_group_strided_copy(column, matrix, 16, width, 0);
    wait_group_events(1, &fetched);
}
