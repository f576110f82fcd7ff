// Padding and a fourth lane hold zero or something that the program computed: here, bytes of 7.
typedef struct { char c; int i; char d; } Padded;
typedef union { char c; int4 v; } Wide;

Padded make(char seven) { Padded p = {seven, 0x07070707, seven}; return p; }
int3 triple(int sevens) { return (int3)(sevens) | (int3)(0, sevens, 0); }

int foreign(global const uchar *bytes, int count) {
    int found = 0;
    for (int i = 0; i < count; i++) found += bytes[i] != 0 && bytes[i] != 7;
    return found;
}

kernel void k(global int *out, global Padded *p, global int3 *v, global Wide *w, char seven, int sevens) {
    Wide wide = {seven};
    int3 parts;
    parts.xy = (int2)(sevens);
    p[0] = make(seven);
    p[1] = (Padded){.d = seven};
    v[0] = triple(sevens);
    v[1] = parts;
    v[2] = vload3(0, (global int *)v);
    v[3] = convert_int3((uint3)(sevens));
    ((global int4 *)v)[4] = as_int4(triple(sevens));
    *w = wide;
    out[0] = foreign((global uchar *)p, 24);
    out[1] = foreign((global uchar *)v, 80);
    out[2] = foreign((global uchar *)w, 16);
}

//: launch
//:   int[] 9*3 -> 0*3
//:   uchar[] 0*24 -> 7 ?*3 7*5 ?*3 0 ?*3 0*4 7 ?*3
//:   uchar[] 0*80 -> 7*12 ?*4 7*8 0*4 ?*4 7*12 ?*4 7*12 ?*4 7*12 ?*4
//:   uchar[] 0*16 -> 7 ?*15
//:   char 7
//:   int 0x07070707
