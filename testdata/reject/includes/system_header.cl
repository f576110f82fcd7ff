// options: -I reject/includes
// There are no system headers.
#include <math.h>

kernel void root(global float *x) { *x = sqrt(*x); }
