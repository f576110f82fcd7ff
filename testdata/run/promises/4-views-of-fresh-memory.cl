// Bytes that no member covers are zero too: a union's tail, padding, a fourth lane, a literal.
typedef struct { char c; long l; } Padded;

int sum(const uchar *bytes, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += bytes[i];
    return total;
}

int of_parameter(Padded p, int3 v) { return sum((uchar *)&p, 16) + sum((uchar *)&v, 16); }

kernel void k(global int *out, int zero) {
    for (int round = 0; round < 2; round++) {
        union { char c; int4 wide; } u = {zero};
        Padded p = {zero, zero};
        int3 v = (int3)(zero);
        out[round] = sum((uchar *)&u, 16) + sum((uchar *)&p, 16) + sum((uchar *)&v, 16)
            + sum((uchar *)&(Padded){zero}, 16) + of_parameter(p, v + v);
    }
}

//: launch
//:   int[] 9*2 -> 0*2
//:   int 0
