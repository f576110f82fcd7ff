// Each `#else` and `#endif` needs an `#if` of its own, and each `#if` an `#endif`.
#ifdef COARSE
#define STEPS 4
#else
#define STEPS 16
#else
#endif
#endif
#ifndef RADIUS
#define RADIUS 2
