// A misaligned access is stray. A packed member has alignment 1.
typedef struct __attribute__((packed)) { uchar tag; uint value; } Packed;

kernel void k(global uint *out, global uchar *bytes, int at) {
    out[0] = *(global uint *)(bytes + at);
    out[1] = ((global Packed *)(bytes + at))->value;
    out[2] = ((global uint2 *)(bytes + at))->x;
    *(global ushort *)(bytes + at) = 0;
}

//: launch
//:   uint[] 9*3 -> 0 0x06050403 0
//:   uchar[] 1 2 3 4 5 6 7 8 9 10 11 12
//:   int 1
//: launch
//:   uint[] 9*3 -> 0x08070605 0x09080706 0
//:   uchar[] 1 2 3 4 5 6 7 8 9 10 11 12 -> 1 2 3 4 0 0 7 8 9 10 11 12
//:   int 4
//: launch
//:   uint[] 9*3 -> 0x0c0b0a09 0 0
//:   uchar[] 1 2 3 4 5 6 7 8 9 10 11 12 -> 1 2 3 4 5 6 7 8 0 0 11 12
//:   int 8
