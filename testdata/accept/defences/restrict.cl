// `restrict` is dropped, since one buffer may be passed twice.
kernel void duplicate(global float *restrict to, global const float *restrict from) {
    to[0] = from[0];
    to[1] = from[0];
}
