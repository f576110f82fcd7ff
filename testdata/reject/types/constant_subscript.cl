// A constant subscript outside its array is an error, also from a macro.
#define ALPHA(pixel) pixel[3]

kernel void opaque(global int *out) {
    int rgb[3] = {255, 128, 0};
    *out = ALPHA(rgb);
}
