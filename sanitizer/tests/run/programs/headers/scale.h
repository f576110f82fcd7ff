#ifdef __ENDIAN_LITTLE__
#define SCALE (FACTOR * 10)
#endif
