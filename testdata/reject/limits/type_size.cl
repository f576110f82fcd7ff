// A type is limited even if it is only pointed to.
typedef float Volume[256][256][256];

kernel void clear_corner(global Volume *volume) { (*volume)[0][0][0] = 0; }
