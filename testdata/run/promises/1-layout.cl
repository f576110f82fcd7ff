// `sizeof` and struct layout are unchanged, pointers included.
typedef struct { char c; int i; short s; } Plain;
typedef struct __attribute__((packed)) { char c; int i; short s; } Packed;
typedef struct { char c; float3 v; global int *p; } Mixed;
typedef union { char c[5]; int i; } Either;

kernel void k(global int *out, global Plain *plain, global Packed *packed) {
    Mixed m;
    global int *pointers[3];
    out[0] = sizeof(Plain);
    out[1] = sizeof(Packed);
    out[2] = sizeof(Mixed);
    out[3] = sizeof(Either);
    out[4] = sizeof pointers;
    out[5] = (char *)&m.p - (char *)&m;
    plain[1].s = 9;
    packed[1].i = 0x04030201;
}

//: launch original=same
//:   int[] 0*6 -> 12 7 48 8 24 32
//:   short[] 0*12 -> 0*10 9 0
//:   uchar[] 0*14 -> 0*8 1 2 3 4 0 0
