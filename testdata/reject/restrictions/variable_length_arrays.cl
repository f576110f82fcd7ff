// Neither a variable nor a last member may leave its length to run time.
typedef struct { int count; float samples[]; } Track;

kernel void median(global float *signal, int radius) {
    float window[2 * radius + 1];
}
