// A macro may be defined anew, even a predefined one, and the later definition holds.
#define TILE 8
#define TILE 16
#define M_PI_F 3.14f

kernel void circumference(global float *out) { out[0] = TILE * M_PI_F; }
