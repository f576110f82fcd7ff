// What OpenCL C takes out of C.
struct Flags { uint visible : 1; };
const float scale = 2;

int odd(int n);
int even(int n) { return n == 0 || odd(n - 1); }
int odd(int n) { return n != 0 && even(n - 1); }

int apply(int (*f)(int), int x) { return f(x); }
int missing(int x);

__kernel add(global int *a, int *scratch, size_t n) {
    int copy[n];
    local int *shared = (local int *)a;
    a[0] = missing(a[0]);
    asm("trap;");
}
