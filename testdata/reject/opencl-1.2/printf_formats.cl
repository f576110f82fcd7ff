// options: --std CL1.2
// A format must be constant, with conversions that are safe and have their arguments.
kernel void report(constant char *format, global int *length, int step) {
    printf(format, step);
    printf("step%n", length);
    printf("step %d of %d", step);
    printf("%300d", step);
}
