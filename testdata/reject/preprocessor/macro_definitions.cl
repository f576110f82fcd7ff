// A malformed macro is refused where it is defined, used or not.
#define LABEL(stage) #stgae
#define SUFFIXED(name) name##
#define LERP(a, b t) ((a) + ((b) - (a)) * (t))
