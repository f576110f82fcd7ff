// options: -I reject/includes
// A diagnostic in a header names each file that led to it.
#include "filter.h"
