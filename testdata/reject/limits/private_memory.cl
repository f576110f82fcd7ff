// The arrays of a kernel and of its helper fit one by one, and not together.
float lookup(int at) { float cache[150000]; return cache[at]; }

kernel void replay(global float *out, int at) {
    float history[150000];
    *out = history[at] + lookup(at);
}
