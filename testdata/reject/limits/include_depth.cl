// options: -I reject/includes --limit include_depth=1
// A header that includes another is two levels deep.
#include "filter.h"
