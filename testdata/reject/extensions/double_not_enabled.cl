// `double` needs the host to enable KHR_fp64.
kernel void accumulate(global float *total, float term) {
    double sum = *total;
    *total = sum + term;
}
