// options: -I accept/includes/library
// A name in quotes is found beside the program first, and one in `<>` only in the include path.
#include "settings.h"
#include <settings.h>

kernel void amplify(global float *level) { *level = *level * PROJECT_GAIN + LIBRARY_BIAS; }
