// Without an include path, WebCL reads no file.
#include "colour.h"

kernel void darken(global float *grey) { grey[get_global_id(0)] *= 0.5f; }
