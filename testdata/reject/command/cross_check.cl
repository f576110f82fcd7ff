// options: --spoil-cross-check
// If libclang refuses the output for a valid program, the error blames the toolchain.
kernel void halve(global float *level) { *level /= 2; }
