// options: --std CL1.2
// A struct argument is copied to a private object, and guarded like any other.
typedef struct { uint channel; float gains[3]; } Balance;

kernel void gain(global float *out, Balance balance) { *out = balance.gains[balance.channel]; }
