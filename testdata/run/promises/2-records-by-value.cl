// Pointers and arrays inside structs that are passed, returned, chosen and copied as values.
typedef struct { global int *p; int a[2]; } S;
typedef struct { char pad; S inner[2]; } Outer;

S make(global int *p, int n) { return (S){.a = {n, n + 1}, .p = p}; }
int bump(S s, int i) { s.a[i] += 100; return s.a[i] + s.p[i]; }

kernel void k(global int *out, global int *small, global int *large, int i) {
    S s = make(small, 10), t = make(large, 20);
    Outer outer = {.inner[1] = t}, copy;
    out[0] = make(large, 30).a[i];
    out[1] = (i & 1 ? s : t).p[i];
    out[2] = bump(s, i) + s.a[i & 1];
    out[3] = (copy = outer).inner[1].p[i];
    out[4] = copy.inner[0].p[i] + copy.inner[i + 1].a[1];
}

//: launch
//:   int[] 9*5 -> 31 0 122 6 0
//:   int[] 1
//:   int[] 5 6 7
//:   int 1
//: launch
//:   int[] 9*5 -> 0 7 10 7 0
//:   int[] 1
//:   int[] 5 6 7
//:   int 2
