// As an integer, a pointer shows its offset and nothing of where the object is.
constant int table[4] = {0};

kernel void k(global ulong *out, global int *a, local int *shared) {
    int own[4];
    ulong low = (1ul << 48) - 1;
    union { global int *pointer; ulong bits; } u = {a + 2};
    out[0] = (ulong)(a + 1) & low;
    out[1] = (ulong)(shared + 2) & low;
    out[2] = (ulong)(own + 3) & low;
    out[3] = (ulong)table & low;
    out[4] = u.bits & low;
    ((global int *global *)out)[5] = a + 3;
    out[5] &= low;
}

//: launch
//:   ulong[] 9*6 -> 4 8 12 0 8 12
//:   int[] 0*4
//:   local 16
