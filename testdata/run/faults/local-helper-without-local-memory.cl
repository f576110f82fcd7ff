// A helper takes a `local` pointer, in a program that has no local memory.
float first(local float *p) { return p ? p[0] : 2.0f; }
float unused(local float *p) { return p[1]; }

kernel void k(global float *out) {
    out[0] = first(0);
}

//: launch original=same
//:   float[] 9 -> 2
