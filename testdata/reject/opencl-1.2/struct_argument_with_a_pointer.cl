// options: --std CL1.2
// A struct that the host passes cannot hold a pointer.
typedef struct { global float *cells; int width; } Matrix;

kernel void clear_first(Matrix matrix) { matrix.cells[0] = 0; }
