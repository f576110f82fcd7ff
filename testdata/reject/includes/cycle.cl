// options: -I reject/includes
// Two headers without guards include each other.
#include "ray.h"
