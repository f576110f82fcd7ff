// options: --driver oclgrind
// A loop that may not end gets a side effect, and a counted one does not.
kernel void collatz(global uint *out, uint n) {
    for (int i = 0; i < 4; i++) n += i;
    while (n != 1) n = n & 1 ? 3 * n + 1 : n / 2;
    *out = n;
}
