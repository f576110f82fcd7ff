// GNU's spellings of keywords, its hints and a stray `;` draw no warning.
;
__inline __attribute__((always_inline)) float cube(__const float x) { return x * x * x; };

kernel void volume(global float *__restrict out, float side) {
    __typeof__(side) result = cube(side);
    *out = result;
}
