// options: --std CL1.2
// A label belongs to its function.
void check(int status) { if (status) goto failed; }

kernel void finish(global int *status) { failed: *status = 1; }
