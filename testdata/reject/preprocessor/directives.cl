#include "common.h"
#define AREA(w, h) ((w) * (h))
#define QUOTE(x) #y
#if AREA(2) > 1
#endif
#if 1 / 0
#elseif 1
#endif
#if 0.5
#else
#else
#endif
#endif
#line 100 "template.cl"
#error stop here
#ifdef AREA
