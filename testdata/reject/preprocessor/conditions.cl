// options: -D LANES=0 -D GAMMA=2.2
// A condition is computed in integers, and may not divide by zero.
#if 256 / LANES > 8
#endif
#if GAMMA > 1
#endif
#if sizeof(float) == 4
#endif
