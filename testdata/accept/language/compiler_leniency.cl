// What compilers let pass, and real programs lean on.
;
typedef uint4 __attribute__((aligned(4))) loose_uint4;

__inline __attribute__((always_inline)) int first(__const global int *values) {
    return values[0];
};

int sign_of(int x) {
    if (x < 0) return -1;
    if (x > 0) return 1;
}

__attribute__((shiny))
kernel void lenient(global uint *words, global const float *in, global float4 *out) {
    unsigned long long big = words[0];
    global float *writable = in;
    words[0] = sign_of(first(words)) + big;
    words[1] = (*(global loose_uint4 *)(words + 1)).w;
    out->x = writable[0] * 1.0;
    (*out)[words[0]] = in[1] < -9223372036854775808;
}
