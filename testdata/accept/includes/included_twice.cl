// options: -I accept/includes/library
// `#pragma once` skips a second inclusion, a macro may spell the name, and `__has_include` looks ahead.
#define COMPLEX <complex.h>
#include <complex.h>
#include COMPLEX
#if __has_include("tuning.h")
#include "tuning.h"
#endif

kernel void mirror(global float2 *z) { *z = conjugate(*z); }
