// options: -D TILED
// `#ifdef` tests only its first name, so the `#warning` is reached.
#ifdef TILED && SMALL
#warning small tiles are slow
#endif

kernel void mark(global int *done) { *done = 1; }
