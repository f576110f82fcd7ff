// Everything inside a packed struct has alignment 1: elements, nested members and lanes too.
typedef struct { short x; int y; } Inner;
typedef struct __attribute__((packed)) { uchar tag; ushort list[2]; Inner inner; ushort2 v; } Packed;

kernel void k(global int *out, global Packed *p, int i) {
    out[0] = p->list[i];
    out[1] = p->inner.y;
    Inner copy = p->inner;
    out[2] = copy.x;
    out[3] = p->v[i];
    p->list[i] = 0;
    p->v.x = 0;
    p[i].tag = 0;
}

//: launch
//:   int[] 9*4 -> 0x0504 0x0d0c0b0a 0x0706 0x1110
//:   uchar[] 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 -> 1 2 3 0 0 6 7 8 9 10 11 12 13 0 0 16 17
//:   int 1
