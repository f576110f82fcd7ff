// options: --std CL1.2
// The driver's `printf` gets only scalars, so a vector is printed lane by lane and a constant string is text.
kernel void show(float2 at, uint step) { printf("%s %u: %.1v2hlf\n", "step", step, at); }
