// options: --std CL1.2
// A name may have 256 characters or more, and the driver gets a short one.
#define JOIN(a, b) a##b
#define TWICE(name) JOIN(name, name)
#define GENERATED TWICE(TWICE(TWICE(TWICE(intermediate_sum))))

kernel void store(global float *out, float GENERATED) { *out = GENERATED; }
