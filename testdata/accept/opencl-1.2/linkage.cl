// options: --std CL1.2
// `static` and `extern` leave no trace.
extern constant float inch;
static float to_metres(float inches) { return inches * inch; }
constant float inch = 0.0254f;

kernel void convert(global float *out, float inches) { *out = to_metres(inches); }
