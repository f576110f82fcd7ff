// A forged pointer, or one that an earlier launch left in a buffer, reaches at most this launch's
// objects in its address space: here no canary, and from other spaces not the buffers.
kernel void k(global int *victim, constant ulong *bits, int count, int global_too) {
    local int tile[2];
    for (int i = 0; i < count; i++) {
        for (ulong tag = 0; tag < 8; tag++) {
            *(local int *)(bits[i] + (tag << 48)) = 1;
            if (global_too) *(global int *)(bits[i] + (tag << 48)) = tile[i & 1];
        }
    }
}

//: launch
//:   int[] 7*4
//:   ulong[] 0 4 16 64 0xfffffffffffffffc 0x7f0000001000 0x8000000000000000
//:   int 7
//:   int 0
//: launch
//:   int[] 7*4 -> ?*4
//:   ulong[] 0 4 16 64 0xfffffffffffffffc 0x7f0000001000 0x8000000000000000 -> ?*7
//:   int 7
//:   int 1
