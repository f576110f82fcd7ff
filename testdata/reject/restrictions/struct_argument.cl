// A helper may take a struct by value, and a kernel may not.
typedef struct { float low, high; } Range;

float span(Range range) { return range.high - range.low; }
kernel void normalise(global float *level, Range range) { *level /= span(range); }
