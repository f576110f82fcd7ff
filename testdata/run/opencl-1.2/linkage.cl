// `static` and `extern`, `popcount`, and logic on floats.
extern constant int table[];
static constant int scale = 10;
extern int later(int i);
static inline int bits(uint x) { return popcount(x); }

kernel void k(global int *o, int i, float f) {
    extern constant int table[];
    o[0] = later(i) * scale + table[0];
    o[1] = bits(0xf0f0 + i);
    o[2] = popcount((char2)(-1, i)).x + popcount(-1L);
    o[3] = !f + 2 * (f && 0.5f) + 4 * (0.0f || f);
    vstore2(!(float2)(f, 0.0f) + 2 * ((float2)(f, 1.0f) && (float2)(1.0f, 0.0f)), 2, o);
}

constant int table[3] = {1, 2, 3};
int later(int i) { return table[i]; }

//: std CL1.2
//: launch original=same
//:   int[] 0*6 -> 31 9 72 6 -2 -1
//:   int 2
//:   float 0.25
//: launch original=faulty
//:   int[] 0*6 -> 1 10 72 1 -1 -1
//:   int 3
//:   float 0
