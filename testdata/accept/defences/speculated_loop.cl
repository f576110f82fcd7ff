// options: --driver oclgrind
// One test of a loaded range chooses a copy of the loop without guards.
kernel void row_sum(global const int *starts, global const float *values, global float *sum) {
    int end = starts[1];
    float total = 0;
    for (int i = starts[0]; i < end; i++) total += values[i];
    *sum = total;
}
