// options: -Wall --enable KHR_fp64
// With KHR_fp64 and no pragma, the first constant that a driver would take as a `double` draws a warning.
kernel void to_celsius(global float *out, float fahrenheit) { *out = fahrenheit * 0.5556 - 17.78; }
