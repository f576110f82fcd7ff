// options: --report-faults --status 1,0,1,0,32,0,32,0,7,0,0,0,0,0,0,0
// The last of eight work-items reads one element past its buffer.
kernel void slope(global float *heights) {
    size_t i = get_global_id(0);
    heights[i] = heights[i + 1];
}
