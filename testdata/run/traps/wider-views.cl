// Every object starts aligned for any view, and a write through one type is seen through another.
constant uchar table[16] = {1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 4};

int pun(global int *i, global float *f) {
    *i = 1;
    *f = 2.0f;
    return *i;
}

kernel void k(global int *out, int zero) {
    local char odd, shared[128];
    char before = 1, own[128];
    short halves[2] = {1, 1};
    ((long16 *)own)[zero] = (long16)(5 + before);
    ((local long16 *)shared)[zero] = (long16)(7 + odd);
    *(int *)(halves + zero) = 0x00030002;
    out[0] = own[120];
    out[1] = shared[120];
    out[2] = ((constant int4 *)table)[zero].w;
    out[3] = halves[1];
    out[4] = pun(out + 4, (global float *)out + 4 + zero);
}

//: launch
//:   int[] 9*5 -> 6 7 4 3 0x40000000
//:   int 0
