// options: --driver oclgrind
// The driver's `modf` writes to a variable of ours, and the store from there is guarded.
kernel void split(global float *whole, global float *part, float x, uint at) {
    *part = modf(x, &whole[at]);
}
