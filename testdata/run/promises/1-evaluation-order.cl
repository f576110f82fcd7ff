// Side effects happen once, in order, and only where C has them.
int next(int *counter) { return ++*counter; }

kernel void k(global int *out, int n) {
    int c = 0, i = 0;
    out[0] = n > 9 && next(&c);
    out[1] = n < 9 || next(&c);
    out[2] = n < 9 ? next(&c) : next(&c) + 100;
    out[next(&c) + 1] += 5;
    out[4] = (next(&c), next(&c));
    out[5] = sizeof(out[i++]) + i;
    for (i = 0; next(&c) < 8; i += out[0] + 1) {
        if (i == 1) continue;
        out[6] += 10;
    }
    do { if (i == 3) continue; out[7]++; } while (out[i++] != 4 && i < 8);
    out[8] = c;
}

//: launch original=same
//:   int[] 0*9 -> 0 1*2 5 4*2 20 1 8
//:   int 3
